package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Peer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The way to each member of a {@link Channel}, and which of them have left. Members have their ranks in the channel. */
public final class ChannelPeers {
    private final LocalRank rank;
    private final Members members;
    private final int self;
    private final BitSet closedMembers = new BitSet();
    private int firstLost = Members.ABSENT;

    ChannelPeers(LocalRank rank, Members members) {
        this.rank = rank;
        this.members = members;
        this.self = members.rankOf(rank.rank());
    }

    /** A member as messages name it. */
    public String nameOf(int member) {
        int inWorld = members.worldRank(member);
        return "rank " + member + " (" + (inWorld == member ? "" : "rank " + inWorld + " of the world, ")
                + rank.roster().addressOf(inWorld) + ")";
    }

    /** A failure that a member caused. {@code what} reads on from its name. */
    public Failure blame(int member, Reason reason, String what) {
        return Failure.of(reason, member, nameOf(member) + " " + what);
    }

    public Peer get(int member) {
        return rank.peer(members.worldRank(member));
    }

    /** Makes a link to the member if there is none. */
    public void tell(int member, Notice notice) {
        if (!rank.departure().isLeaving()) {
            rank.tell(members.worldRank(member), notice);
        }
    }

    /** Makes sure that this rank hears when the member leaves. */
    public void watch(int member) {
        if (member != self) {
            get(member).connect();
        }
    }

    /** Makes closing wait until the member has handled what it has been sent so far. */
    public void confirmOnClosing(int member) {
        if (member != self && !isGone(member)) {
            rank.confirmations().mark(members.worldRank(member));
        }
    }

    /** Whether the member is known to start nothing more. */
    public boolean hasLeft(int member) {
        return closedMembers.get(member) || isGone(member);
    }

    /** Whether the member has departed or is lost. */
    public boolean isGone(int member) {
        return rank.isGone(members.worldRank(member));
    }

    boolean hasClosed(int member) {
        return closedMembers.get(member);
    }

    /** The failure of a call that needs a member which is lost or has closed the channel. */
    public Failure whyLeft(int member) {
        String loss = rank.detector().losses().get(members.worldRank(member));
        return loss == null
                ? blame(member, Reason.RANK_LEFT, "has closed its communicator")
                : blame(member, Reason.RANK_LOST, loss);
    }

    /** The first loss of a member, if there has been one. */
    @Nullable
    Failure loss() {
        return firstLost == Members.ABSENT ? null : whyLeft(firstLost);
    }

    void onClosed(int member) {
        closedMembers.set(member);
    }

    /** The rank need not be a member. */
    void onGone(int worldRank) {
        if (firstLost == Members.ABSENT && rank.detector().isLost(worldRank)) {
            firstLost = members.rankOf(worldRank);
        }
    }
}
