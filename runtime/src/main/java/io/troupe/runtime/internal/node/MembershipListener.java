package io.troupe.runtime.internal.node;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.Set;

/** Hears what becomes of a membership, on the control dispatcher. It must not block. */
public interface MembershipListener {

    /** A world of the members that can work together now. The listener must leave it in the end. */
    void onWorld(JoinedWorld world);

    /** These members are about to leave, each between two steps. They are in no new world. */
    void onRetiring(Set<NodeId> members);

    /** The membership is over, though the listener did not ask for that. No world follows. */
    void onEnded(Reason reason, String why);
}
