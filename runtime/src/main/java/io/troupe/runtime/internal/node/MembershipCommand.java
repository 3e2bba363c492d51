package io.troupe.runtime.internal.node;

import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a node's {@link Memberships} are told from within their node. */
public sealed interface MembershipCommand {

    /** {@code handle} stands for the membership in later commands. */
    record Join(MembershipRequest request, MembershipListener handle) implements MembershipCommand {}

    /** The world has broken, or the member needs a new one for another reason. */
    record Regroup(MembershipListener handle, long world) implements MembershipCommand {}

    /** Something is wrong with the link to a node. */
    record Doubt(MembershipListener handle, NodeId node, boolean cannotConnect) implements MembershipCommand {}

    /**
     * {@code told} completes when the other members know, or have had their time to answer.
     *
     * @param failure if there is one, it fails them all
     */
    record Leave(MembershipListener handle, ControlMessage.@Nullable LoopFailure failure, CompletableFuture<Void> told)
            implements MembershipCommand {}

    /** The member is about to leave, so the others should get a world without it ready. */
    record Retire(MembershipListener handle) implements MembershipCommand {}

    record Tick() implements MembershipCommand {}
}
