package io.troupe.runtime.internal.channel;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Peer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a channel's members have closed it, departed or been lost, and what that means for a call. */
public final class Attendance {
    private final Channel channel;
    private final Map<Integer, Long> turnsAtClose = new HashMap<>();
    private long fewestTurns = Long.MAX_VALUE;
    private int firstToClose;
    private boolean anyLeft;
    private int firstLost = Members.ABSENT;

    Attendance(Channel channel) {
        this.channel = channel;
    }

    void closed(int rank, long turns) {
        anyLeft = true;
        turnsAtClose.put(rank, turns);
        if (turns < fewestTurns) {
            fewestTurns = turns;
            firstToClose = rank;
        }
    }

    void gone(int rank) {
        anyLeft |= channel.peer(rank).isGone();
        if (firstLost == Members.ABSENT && channel.peer(rank).state() == Peer.State.LOST) {
            firstLost = rank;
        }
    }

    boolean anyLeft() {
        return anyLeft;
    }

    /** Whether the member will start nothing more. */
    public boolean hasLeft(int rank) {
        return anyLeft && (channel.peer(rank).isGone() || turnsAtClose.containsKey(rank));
    }

    boolean allOthersLeft() {
        return IntStream.range(0, channel.size()).allMatch(rank -> rank == channel.rank() || hasLeft(rank));
    }

    /** For a member that has left. */
    public Failure absenceOf(int rank) {
        Peer peer = channel.peer(rank);
        if (peer.state() == Peer.State.LOST) {
            return Failure.of(Reason.RANK_LOST, rank, channel.nameOf(rank) + " is lost: " + peer.whyGone());
        }
        return Failure.of(Reason.RANK_LEFT, rank, channel.nameOf(rank) + " has closed its communicator");
    }

    /** The first loss of a member, if there has been one. */
    @Nullable
    Failure loss() {
        return firstLost == Members.ABSENT ? null : absenceOf(firstLost);
    }

    /** Why a turn cannot be completed, if it cannot. */
    @Nullable
    Failure obstacleTo(long turn) {
        return turn >= fewestTurns && firstLost == Members.ABSENT ? tookNoPart(firstToClose) : loss();
    }

    /** As {@link #obstacleTo}, for a turn that a member needed only to enter. */
    @Nullable
    Failure skipped(long turn) {
        return turn >= fewestTurns ? tookNoPart(firstToClose) : null;
    }

    /** For a member that closed or departed too soon for a turn. Either news may come first. */
    Failure tookNoPart(int rank) {
        return Failure.of(
                Reason.RANK_LEFT,
                rank,
                channel.nameOf(rank) + " closed its communicator without taking part in this call");
    }
}
