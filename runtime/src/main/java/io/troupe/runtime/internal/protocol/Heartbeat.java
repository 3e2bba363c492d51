package io.troupe.runtime.internal.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one member of an elastic loop tells another, twice a second and whenever it changes. It states how things stand,
 * so the next one repairs any loss. Members are named by their tickets.
 *
 * @param step the sender's, or negative if it has no state yet
 * @param sentNanos by the sender's clock, for the receiver to echo
 * @param asks whether the sender wants a heartbeat back at once
 * @param terms what the two must agree on; empty once the receiver is known to have them
 * @param regard null unless the sender has heard from the receiver
 */
public record Heartbeat(
        String name,
        Standing standing,
        long step,
        long sentNanos,
        boolean asks,
        List<Candidate.Term> terms,
        long echoNanos,
        @Nullable Regard regard)
        implements ControlMessage.OfLoop {

    /**
     * What the sender tells all alike.
     *
     * @param ticket random, so that a later join on the same node is another member
     * @param seniority the generation of its first world, or {@link Long#MAX_VALUE}
     * @param quorum the fewest members with which it can run the loop
     * @param hasBegun whether it knows that the loop has got past step 0 somewhere
     * @param retires whether it is about to leave, and so wants no part in a new world
     * @param leader the member whose invitations it takes, which may be itself
     */
    public record Standing(
            Member member, long ticket, long seniority, int quorum, boolean hasBegun, boolean retires, long leader) {}

    /**
     * What is meant for the member {@code to} alone.
     *
     * @param refuses the receiver follows the sender in vain, and should look elsewhere
     * @param opened the generation of the receiver's last invitation that the sender took, or 0
     * @param spent whether the sender has no more use for that world
     * @param hears the members that the sender can work with, if the receiver is its leader
     * @param others the nodes of those members, if the receiver may not know them
     */
    public record Regard(
            long to,
            boolean refuses,
            long opened,
            boolean spent,
            List<Long> hears,
            List<NodeId> others,
            @Nullable Invitation invitation) {}

    /** A leader's next world, whose secret is derived from the nonce. Its generation is above all that it has seen. */
    public record Invitation(long generation, long world, String nonce, List<Member> members) {}

    @Override
    public NodeId from() {
        return standing.member().node();
    }
}
