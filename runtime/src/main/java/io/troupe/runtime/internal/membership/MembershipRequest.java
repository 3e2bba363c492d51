package io.troupe.runtime.internal.membership;

import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A checked wish to be a member of an elastic loop.
 *
 * @param terms what must be equal on all members, besides the node's settings
 * @param size with how many members this one may begin the loop at step 0; or 0 if it never may
 * @param resumes whether it has a checkpoint, from which it can run the loop if nobody else does
 * @param fixed whether the members are the ranks of a job, which may wait for each other in other calls. They begin together, and
 *     none is left behind without the cluster's verdict.
 * @param seeds where to look for members besides the node's cluster; it must not block
 * @param step the member's own, or negative while it has no state; any thread may ask
 */
public record MembershipRequest(
        String name,
        List<Candidate.Term> terms,
        int size,
        boolean resumes,
        boolean fixed,
        Supplier<Optional<List<NodeId>>> seeds,
        LongSupplier step) {

    /** All of them must fit one control message, and each sends heartbeats to every other. */
    public static final int MAX_MEMBERS = 256;

    public MembershipRequest {
        check(name, size);
    }

    public static void check(String name, int size) {
        JoinRequest.checkName(name);
        if (size < 0 || size > MAX_MEMBERS) {
            throw new IllegalArgumentException("a loop's size must be from 0 to " + MAX_MEMBERS + ", not " + size);
        }
    }
}
