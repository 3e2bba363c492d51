package io.troupe.runtime.internal.channel;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a private conversation among some of a world's ranks: tagged messages, and numbered turns that all
 * of them take in the same order. Each communicator, persistent collective and window has one. Its identity may be read
 * from any thread; the rest is under the progress lock.
 */
public final class Channel {
    public static final Failure CLOSED = Failure.of(Reason.CLOSED, "it was closed on this rank");

    /** Whoever opened the channel. */
    public interface Owner {
        /** The world is closing, and waits for the channel to be closed. */
        void onDeparture();

        /** The channel is closed and its last call has ended. */
        void onFinished();

        /** A member has closed the channel, departed or been lost; see {@link Channel#attendance}. */
        default void onMemberLeft(int rank) {}

        /** Every call has failed, and every later one will. */
        default void onBroken(Failure why) {}

        /** Whether it has taken a tagged message for itself, so that no receive will match it. Also after closing. */
        default boolean takes(int source, Envelope envelope) {
            return false;
        }

        /** The members that hold this rank's lock, if the channel is a window's. */
        default List<Integer> lockHolders() {
            return List.of();
        }
    }

    final RecentCalls.Source callSource;

    private final Router router;
    private final Members members;
    private final int rank;
    private final String name;
    private final Peer[] peers;
    private final Attendance attendance = new Attendance(this);
    private final Mailroom mailroom = new Mailroom(this);
    private final Turns turns;

    private long context;
    private @Nullable Owner owner;
    private @Nullable ChannelOperation newest;
    private @Nullable Failure broken;
    private boolean closed;
    private boolean finished;

    /** Nothing arrives before {@link #open}. */
    public Channel(Router router, Members members, String name, Signature.Names names) {
        this.router = router;
        this.members = members;
        this.rank = members.rankOf(router.rank());
        this.name = name;
        this.callSource = new RecentCalls.Source(name, names);
        this.peers = members.worldRanks().mapToObj(router::peer).toArray(Peer[]::new);
        this.turns = new Turns(this, names);
    }

    public Router router() {
        return router;
    }

    public long context() {
        return context;
    }

    public Members members() {
        return members;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    public String name() {
        return name;
    }

    public Peer peer(int member) {
        return peers[member];
    }

    /** A member as messages name it. */
    public String nameOf(int member) {
        Peer peer = peers[member];
        String inWorld = peer.rank() == member ? "" : "rank " + peer.rank() + " of the world, ";
        return "rank " + member + " (" + inWorld + peer.address() + ")";
    }

    public Attendance attendance() {
        return attendance;
    }

    public Turns turns() {
        return turns;
    }

    Mailroom mailroom() {
        return mailroom;
    }

    public boolean isClosed() {
        return closed;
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

    /** Those whom a call waits for in the end, when its {@link OwnedOperation#awaitedLock} is this rank's. */
    public List<Integer> lockHolders() {
        return owner == null ? List.of() : owner.lockHolders();
    }

    /** All members open it under the same one of {@link Contexts}. */
    public void open(long sharedContext, Owner opener) {
        context = sharedContext;
        owner = opener;
        IntStream.range(0, size()).forEach(attendance::gone);
        router.register(this);
    }

    /** Calls in progress go on. Members are told at once, so that calls which wait for a later one of ours fail. */
    public void close() {
        if (!closed) {
            closed = true;
            tellOthers(Notice.Kind.CLOSED, turns.entered(), "");
            // Behind any message to ourselves, after which no receive from ourselves can be matched.
            router.tell(peers[rank], new Notice(Notice.Kind.CLOSED, context, turns.entered(), ""));
            mailroom.declineWaiting();
            turns.dropEarly();
            finishIfIdle();
        }
    }

    /** Fails every call, now and later, on every member. */
    public void revoke() {
        revoke(rank);
    }

    /** Each member passes the news on, so that it reaches all even if the first one dies. */
    private void revoke(int by) {
        if (broken == null) {
            tellOthers(Notice.Kind.REVOKED, by, "");
            breakWith(Failure.of(Reason.REVOKED, by, "the communicator was revoked by " + nameOf(by)));
        }
    }

    /** Fails every call, now and later, on this rank. */
    public void breakWith(Failure why) {
        if (broken == null) {
            broken = why;
            failCalls(why);
            mailroom.declineWaiting();
            turns.dropEarly();
            turns.breakOffspring(why);
            if (owner != null) {
                owner.onBroken(why);
            }
        } else if (broken.reason() == Reason.REVOKED && why.reason() != Reason.REVOKED) {
            broken = why;
            failCalls(why);
        }
    }

    private void failCalls(Failure why) {
        operations().stream().filter(operation -> !spares(why, operation)).forEach(operation -> operation.fail(why));
    }

    private static boolean spares(Failure why, ChannelOperation operation) {
        return why.reason() == Reason.REVOKED && operation.outlastsRevocation();
    }

    void tellOthers(Notice.Kind kind, long number, String text) {
        Notice notice = new Notice(kind, context, number, text);
        for (int member = 0; member < size(); member++) {
            if (member != rank) {
                router.tell(peers[member], notice);
            }
        }
    }

    boolean admit(ChannelOperation operation) {
        operation.previous = newest;
        if (newest != null) {
            newest.next = operation;
        }
        newest = operation;
        if ((broken != null && !spares(broken, operation)) || closed) {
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
            router.progress().execute(() -> {
                if (newest == null && !finished && owner != null) {
                    finished = true;
                    owner.onFinished();
                    router.onFinished(this);
                }
            });
        }
    }

    void onDeparture() {
        if (!closed && owner != null) {
            owner.onDeparture();
        }
    }

    void onEnvelope(Envelope envelope) {
        int source = members.rankOf(envelope.peer().rank());
        if (source == Members.ABSENT || broken != null) {
            envelope.decline();
        } else if (envelope.address().call() == 0) {
            if (owner == null || !owner.takes(source, envelope)) {
                mailroom.onEnvelope(source, envelope);
            }
        } else {
            turns.onEnvelope(source, envelope);
        }
    }

    void onNotice(Peer from, Notice notice) {
        int source = members.rankOf(from.rank());
        if (source == Members.ABSENT) {
            return;
        }
        switch (notice.kind()) {
            case CLOSED -> {
                attendance.closed(source, notice.number());
                onMemberLeft(source);
            }
            case REVOKED -> revoke(Math.floorMod(notice.number(), size()));
            default -> turns.onNotice(source, notice);
        }
    }

    void onPeerGone(Peer peer) {
        int member = members.rankOf(peer.rank());
        if (member != Members.ABSENT) {
            attendance.gone(member);
            onMemberLeft(member);
        }
    }

    private void onMemberLeft(int member) {
        for (ChannelOperation operation : operations()) {
            if (!operation.isDone()) {
                operation.checkMembers();
            }
        }
        turns.checkOffspring();
        if (finished) {
            router.retireIfDeserted(this);
        } else if (owner != null) {
            owner.onMemberLeft(member);
        }
    }

    @Override
    public String toString() {
        return "\"" + name + "\" (rank " + rank + " of " + size() + ")";
    }
}
