package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.internal.roster.Memo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message of {@link Agreement}. */
public sealed interface Ballot {
    /** A ballot on its way: {@code number} counts the agreements of the channel with this context. */
    record Addressed(long context, long number, Ballot ballot) implements Memo {}

    /** From a coordinator that is waiting for the receiver. */
    record Query() implements Ballot {}

    /**
     * To a coordinator.
     *
     * @param lost the members that the sender's links or peers say are lost
     * @param adopted the last proposal of an earlier coordinator that the sender adopted
     */
    record Vote(
            boolean shrinks,
            boolean flag,
            List<Integer> lost,
            @Nullable Proposal adopted) implements Ballot {}

    record Proposal(int coordinator, Decision decision) implements Ballot {}

    record Adopted() implements Ballot {}

    record Decided(Decision decision) implements Ballot {}

    /** The sender has no more part in this agreement: it has learnt the decision, or closed the channel. */
    record Out() implements Ballot {}
}
