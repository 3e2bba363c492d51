package io.troupe.runtime.internal.stall;

import io.troupe.runtime.internal.channel.Signature;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one rank is doing, of bounded size. Ranks in it are the world's.
 *
 * @param waits its calls in progress, the most telling first
 * @param finished its last calls, the latest first
 * @param positions its place in each turn that was asked about
 * @param locks those of its windows that are held
 * @param aside what it is doing that is none of these, as words to follow "it"; or empty
 */
public record Snapshot(
        List<Wait> waits, List<Finished> finished, List<Position> positions, List<Lock> locks, String aside) {

    /** Names a turn in all ranks. */
    public record TurnId(long context, long number) {}

    /** How a call holds its rank up. */
    public enum Hold {
        /** A thread can go on only when it ends. */
        BLOCKS,
        /** A thread waits for it, but that says little of the rank: it listens, or waits for others too. */
        AWAITED,
        /** No thread is waiting for it. */
        BACKGROUND
    }

    /**
     * A call in progress.
     *
     * @param turn its number, or negative if it is not a turn
     * @param collective whether the call timeout applies to it
     * @param on the ranks that it needs next; empty if they are too many to list
     * @param any whether one of those is enough
     * @param lockOf the rank whose lock it is waiting for, or negative
     * @param site where the waiting thread called Troupe, or empty
     */
    public record Wait(
            String name,
            String channel,
            long context,
            long turn,
            boolean collective,
            Hold hold,
            long ageNanos,
            List<Integer> on,
            boolean any,
            int lockOf,
            String site) {

        TurnId turnId() {
            return new TurnId(context, turn);
        }

        boolean isSameTurn(Wait other) {
            return turn >= 0 && turnId().equals(other.turnId());
        }

        /** Whether taking long is a stall. A receive that nobody is blocked on may just be early. */
        boolean canStall() {
            return collective || hold == Hold.BLOCKS || (hold == Hold.AWAITED && !any);
        }

        String call() {
            return name + " on \"" + channel + "\"";
        }
    }

    public record Finished(String name, String channel, long agoNanos) {}

    /** With the signature that the rank entered the turn with, if it remembers. */
    public record Position(
            TurnId turn, boolean entered, @Nullable Signature signature) {}

    public record Lock(long context, List<Integer> holders) {}

    static Snapshot only(String aside) {
        return new Snapshot(List.of(), List.of(), List.of(), List.of(), aside);
    }

    /** The call that a thread of the rank is waiting in, if any. */
    Optional<Wait> awaited() {
        return waits.stream().filter(wait -> wait.hold() != Hold.BACKGROUND).findFirst();
    }

    Optional<Position> positionIn(TurnId turn) {
        return positions.stream()
                .filter(position -> position.turn().equals(turn))
                .findFirst();
    }
}
