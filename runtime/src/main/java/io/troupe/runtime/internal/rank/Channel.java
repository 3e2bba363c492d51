package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.protocol.Signature;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a communication context: tagged messages among some of a world's ranks, and numbered collective calls
 * that all of them make in the same order. The actor of a communicator, a persistent collective or a window owns one.
 *
 * <p>It is <em>open</em> until its owner closes it, <em>finished</em> when its last call has ended, and <em>retired</em>
 * when it has finished on every member. Its identity may be read from any thread; the rest is under the progress lock.
 */
public final class Channel {
    public static final Failure CLOSED = Failure.of(Reason.CLOSED, "it was closed on this rank");

    /**
     * The call that made a channel: the number of a collective, or else a hash that its members share.
     *
     * @param revocable whether revoking the parent revokes the channel too
     */
    public record Parent(long context, long number, boolean revocable) {}

    final CallLog.Naming naming;

    private final LocalRank rank;
    private final Members members;
    private final int self;
    private final ChannelPeers peers;
    private final MessageQueues messages = new MessageQueues(this);
    private final CollectiveSequence collectives = new CollectiveSequence(this);

    private long context;

    private @Nullable ChannelOwner owner;
    private @Nullable ClosingBarrier barrier;
    private @Nullable ChannelOperation newest;
    private @Nullable Failure broken;

    private boolean closed;
    private boolean finished;
    private boolean retired;
    private boolean neverShared;

    /** Nothing arrives before it is opened. */
    public Channel(LocalRank rank, Members members, String name, Signature.Names names) {
        this.rank = rank;
        this.members = members;
        this.self = members.rankOf(rank.rank());
        this.peers = new ChannelPeers(rank, members);
        this.naming = new CallLog.Naming(name, names);
    }

    public LocalRank localRank() {
        return rank;
    }

    public long context() {
        return context;
    }

    public Members members() {
        return members;
    }

    /** This rank, among the members. */
    public int rank() {
        return self;
    }

    public int size() {
        return members.size();
    }

    public String name() {
        return naming.channel();
    }

    public ChannelPeers peers() {
        return peers;
    }

    public CollectiveSequence collectives() {
        return collectives;
    }

    MessageQueues messages() {
        return messages;
    }

    public boolean isClosed() {
        return closed;
    }

    boolean isIdle() {
        return newest == null;
    }

    /** The calls in progress, oldest first. */
    public List<ChannelOperation> operations() {
        List<ChannelOperation> all = new ArrayList<>();
        for (ChannelOperation operation = newest; operation != null; operation = operation.previous) {
            all.add(operation);
        }
        Collections.reverse(all);
        return all;
    }

    public List<Integer> holders() {
        return owner == null ? List.of() : owner.holders();
    }

    /** Opens a channel that a collective call has made. It breaks if that call proves to have failed on any member. */
    public void open(Parent madeBy, ChannelOwner opener) {
        rank.channelTable().setParent(this, madeBy);
        open(Contexts.derive(madeBy.context, madeBy.number), opener);
        Channel maker = rank.channel(madeBy.context);
        if (maker != null && maker.neverShared) {
            breakUnshared(Objects.requireNonNull(maker.broken));
        }
    }

    /** All members open it under the same one of {@link Contexts}. */
    public void open(long sharedContext, ChannelOwner opener) {
        context = sharedContext;
        owner = opener;
        rank.detector().losses().keySet().stream().filter(rank::isGone).forEach(peers::onGone);
        SpanningTree tree = new SpanningTree(size(), member -> rank.detector().isAbsent(members.worldRank(member)));
        barrier = new ClosingBarrier(context, self, tree, peers::tell, all -> {
            collectives.onMemberClosed(all.member(), all.collectives());
            retire();
        });
        rank.channelTable().add(this);
        rank.departure().onChannelOpened(this);
    }

    /** Calls in progress go on. Connected members are told at once, and the others when they connect. */
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        rank.peers().connected().forEach(this::onFirstUse);
        // It goes behind any message to this rank itself, after which no receive from itself can be matched.
        Notice.Closed notice = new Notice.Closed(context, collectives.entered());
        if (peers.get(self).isConnected()) {
            peers.tell(self, notice);
        } else {
            rank.progress().execute(() -> onNotice(rank.rank(), notice));
        }
        messages.declineWaiting();
        collectives.close();
        finishIfIdle();
    }

    void onFirstUse(Peer peer) {
        if (closed && members.rankOf(peer.rank()) != Members.ABSENT) {
            peer.tell(new Notice.Closed(context, collectives.entered()));
        }
    }

    /** Fails every call, now and later, on every member. */
    public void revoke() {
        if (broken == null && !retired) {
            rank.announce(new Announcement.Revoked(context, members.asSet(), self));
        }
    }

    /** Revokes it for a fault of this rank's that no one call owns. This rank's calls fail with {@code why}. */
    public void revokeFor(Failure why) {
        if (broken == null && !retired) {
            if (isIdle()) {
                rank.unreported().add("a call on " + this, why);
            }
            breakWith(why);
            rank.announce(new Announcement.Revoked(context, members.asSet(), self));
        }
    }

    /** Fails every call, now and later, on this rank. */
    void breakWith(Failure why) {
        if (broken != null && (broken.reason() != Reason.REVOKED || why.reason() == Reason.REVOKED)) {
            return;
        }
        broken = why;
        if (owner != null) {
            owner.onBroken(why);
        }
        operations().stream().filter(operation -> !spares(operation)).forEach(operation -> operation.fail(why));
        messages.declineWaiting();
        collectives.onBroken();
    }

    /** Breaks a channel that some member will never open. It is retired without waiting for any. */
    void breakUnshared(Failure why) {
        neverShared = true;
        breakWith(why);
        rank.channelTable().childrenOf(context).forEach((child, madeBy) -> child.breakUnshared(why));
        if (finished) {
            retire();
        }
    }

    private boolean spares(ChannelOperation operation) {
        return broken == null || (broken.reason() == Reason.REVOKED && operation.outlastsRevocation());
    }

    boolean admit(ChannelOperation operation) {
        operation.previous = newest;
        if (newest != null) {
            newest.next = operation;
        }
        newest = operation;
        if (!spares(operation) || closed) {
            operation.fail(broken != null ? broken : CLOSED);
            return false;
        }
        return true;
    }

    void remove(ChannelOperation operation) {
        if (operation.previous != null) {
            operation.previous.next = operation.next;
        }
        if (operation.next != null) {
            operation.next.previous = operation.previous;
        } else {
            newest = operation.previous;
        }
        operation.previous = null;
        operation.next = null;
        if (closed) {
            finishIfIdle();
        }
    }

    /** Queued, so that what the last call goes on to do, such as opening a channel, comes first. */
    private void finishIfIdle() {
        if (newest == null && !finished) {
            rank.progress().execute(() -> {
                if (newest == null && !finished && !retired) {
                    finish();
                }
            });
        }
    }

    private void finish() {
        finished = true;
        rank.confirmations().confirm(() -> Objects.requireNonNull(barrier).arrive(collectives.entered()));
        if (!Objects.requireNonNull(owner).servesUntilRetired()) {
            rank.departure().onChannelFinished();
        }
        if (neverShared) {
            retire();
        }
    }

    void retire() {
        if (!retired) {
            retired = true;
            closed = true;
            rank.channelTable().retire(context);
            Objects.requireNonNull(owner).onRetired();
            if (owner.servesUntilRetired() || !finished) {
                rank.departure().onChannelFinished();
            }
        }
    }

    void onDeparture() {
        if (!closed) {
            Objects.requireNonNull(owner).onDeparture();
        }
    }

    void onEnvelope(Envelope envelope) {
        int source = members.rankOf(envelope.peer().rank());
        if (source == Members.ABSENT || broken != null) {
            envelope.decline();
        } else if (envelope.call() != 0) {
            collectives.onEnvelope(source, envelope);
        } else if (!Objects.requireNonNull(owner).takes(source, envelope)) {
            messages.onEnvelope(source, envelope);
        }
    }

    void onNotice(int worldRank, Notice.OfChannel notice) {
        int from = members.rankOf(worldRank);
        if (from == Members.ABSENT || owner == null || barrier == null) {
            return;
        }
        if (notice instanceof Notice.Closed closing) {
            peers.onClosed(from);
            collectives.onMemberClosed(from, closing.collectives());
            onMemberLeft(from);
        } else if (notice instanceof Notice.SubtreeClosed report) {
            barrier.onSubtreeClosed(from, report);
        } else if (notice instanceof Notice.AllClosed all) {
            barrier.onAllClosed(all);
        } else if (notice instanceof Notice.Voting voting) {
            owner.onBallot(from, voting);
        }
    }

    void onRevoked(int by) {
        breakWith(Failure.of(Reason.REVOKED, by, "the communicator was revoked by " + peers.nameOf(by)));
    }

    void onPeerGone(int worldRank) {
        int member = members.rankOf(worldRank);
        if (member != Members.ABSENT) {
            peers.onGone(worldRank);
            onMemberLeft(member);
        }
    }

    void onPeerAbsent() {
        Objects.requireNonNull(barrier).advance();
        Objects.requireNonNull(owner).onRankAbsent();
    }

    private void onMemberLeft(int member) {
        for (ChannelOperation operation : operations()) {
            if (!operation.isDone()) {
                operation.checkMembers();
            }
        }
        Objects.requireNonNull(owner).onMemberLeft(member);
    }

    @Override
    public String toString() {
        return "\"" + name() + "\" (rank " + self + " of " + size() + ")";
    }
}
