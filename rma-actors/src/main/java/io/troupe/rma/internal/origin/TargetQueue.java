package io.troupe.rma.internal.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.protocol.Batch;
import io.troupe.rma.internal.protocol.BatchReply;
import io.troupe.rma.internal.protocol.BatchWriter;
import io.troupe.rma.internal.protocol.Format;
import io.troupe.rma.internal.protocol.Refusal;
import io.troupe.rma.internal.transport.WindowMessage;
import io.troupe.rma.internal.transport.WindowTransport;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelPeers;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The operations on their way to one target. They gather in batches, which are numbered from 1 as they are sealed. Batches
 * leave in order, each once the target has posted for its epoch and while the bytes in flight are within the limit. So an
 * early operation waits here, and costs its target nothing. An operation that would overtake none needs no batch if this
 * rank has mapped the target's memory.
 */
final class TargetQueue {
    private static final class Shipment {
        final Batch batch;
        final long postsNeeded;
        final int cost;

        /** Hears of the target's refusal, in place of the next flush. */
        final @Nullable Flush request;

        @Nullable
        Transfer transfer;

        Shipment(Batch batch, long postsNeeded, @Nullable Flush request) {
            this.batch = batch;
            this.postsNeeded = postsNeeded;
            this.request = request;
            this.cost = Format.cost(Math.max(batch.bytes(), batch.fetchedBytes()));
        }
    }

    private final int target;
    private final Channel channel;
    private final ChannelPeers peers;
    private final WindowTransport transport;
    private final @Nullable MappedTarget mapped;
    private final int maxInFlightBytes;
    private final BatchWriter writer = new BatchWriter(this::onSealed);
    private final ArrayDeque<Shipment> unsent = new ArrayDeque<>(4);
    private final ArrayDeque<Shipment> inFlight = new ArrayDeque<>(4);
    private final PriorityQueue<Flush.Goal> goals = new PriorityQueue<>(1, Comparator.comparingLong(Flush.Goal::batch));

    private long sealed;
    private long answered;
    private long lastWithOperations;
    private long lastBorrowing;
    private long backlogBytes;
    private int inFlightBytes;
    private long epochsStarted;
    private long posts;
    private long tickets;
    private boolean targetClosed;
    private @Nullable Flush request;
    private @Nullable Locking locking;
    private @Nullable Failure refusal;
    private @Nullable Failure failure;
    private boolean failureReported;

    TargetQueue(int target, Channel channel, WindowTransport transport, @Nullable MappedTarget mapped) {
        this.target = target;
        this.channel = channel;
        this.peers = channel.peers();
        this.transport = transport;
        this.mapped = mapped;
        this.maxInFlightBytes = transport.maxInFlightBytes(target);
        this.failure = peers.isGone(target) ? peers.whyLeft(target) : null;
    }

    int target() {
        return target;
    }

    BatchWriter writer() {
        return writer;
    }

    long sealed() {
        return sealed;
    }

    long answered() {
        return answered;
    }

    long lastWithOperations() {
        return lastWithOperations;
    }

    /** The memory that unsent batches take. */
    long backlogBytes() {
        return backlogBytes;
    }

    /** Why nothing more can be sent, if so. */
    @Nullable
    Failure failure() {
        return failure;
    }

    /** Whether a flush up to this batch has anything to wait for, or to report. */
    boolean hasNews(long batch) {
        return (answered < batch && !failureReported) || refusal != null;
    }

    boolean hasReached(long batch) {
        return answered >= batch || failure != null;
    }

    boolean isIdle() {
        return hasReached(sealed);
    }

    /** Whether it is held up by the target's program. */
    boolean awaitsPost() {
        return !unsent.isEmpty() && unsent.getLast().postsNeeded > posts;
    }

    void write(Access access) {
        long applied = applyHere(access, null);
        if (applied < access.bytes()) {
            writer.write(access, applied);
        }
    }

    /** Returns how many of the operation's bytes need not be sent. */
    private long applyHere(Access access, @Nullable Flush owner) {
        boolean isNext =
                failure == null && writer.isEmpty() && answered >= lastWithOperations && epochsStarted <= posts;
        return mapped != null && isNext ? mapped.apply(access, why -> onRefusal(owner, why)) : 0;
    }

    /** Writes an operation into batches of its own, which the request then waits for. */
    void writeFor(Flush owner, Access access) {
        owner.setBytes(access.bytes());
        long applied = applyHere(access, owner);
        if (applied < access.bytes()) {
            writer.seal();
            request = owner;
            try {
                writer.write(access, applied);
                owner.add(this, seal(), sealed);
            } finally {
                request = null;
            }
        }
    }

    /** Returns the number of the last batch. */
    long seal() {
        writer.seal();
        return sealed;
    }

    /** The last batch that needs the user's memory, sealed now if it was not. */
    long lastBorrowing() {
        if (writer.borrows()) {
            writer.seal();
        }
        return lastBorrowing;
    }

    /** Later batches wait for one more post. */
    void startEpoch() {
        writer.seal();
        epochsStarted++;
    }

    void askForLock(Locking call, boolean exclusive) {
        locking = call;
        writer.lock(exclusive, ++tickets);
        writer.seal();
    }

    /** Gives up the lock, or the wait for it. */
    void withdrawLock() {
        locking = null;
        writer.withdraw();
        writer.seal();
    }

    private void onSealed(Batch batch) {
        sealed++;
        if (batch.operations() > 0) {
            lastWithOperations = sealed;
        }
        if (batch.borrows()) {
            lastBorrowing = sealed;
        }
        if (failure == null) {
            backlogBytes += Format.cost(batch.copiedBytes());
            unsent.add(new Shipment(batch, epochsStarted, request));
            sendWhatMayGo();
        }
    }

    private void sendWhatMayGo() {
        while (!unsent.isEmpty() && unsent.element().postsNeeded <= posts && inFlightBytes < maxInFlightBytes) {
            Shipment next = unsent.remove();
            backlogBytes -= Format.cost(next.batch.copiedBytes());
            inFlight.add(next);
            inFlightBytes += next.cost;
            next.transfer = transport.send(target, next.batch);
        }
        if (!unsent.isEmpty() && inFlight.isEmpty()) {
            peers.watch(target);
            if (targetClosed) {
                fail(peers.blame(target, Reason.RANK_LEFT, "closed the window without posting"));
            }
        }
    }

    /** A target that has only closed will post no more, but still serves its memory. */
    void onTargetLeft() {
        targetClosed = true;
        if (peers.isGone(target)) {
            fail(peers.whyLeft(target));
        } else {
            sendWhatMayGo();
        }
    }

    void onMessage(WindowMessage message) {
        switch (message.kind()) {
            case REPLY -> onReply(message);
            case POST -> {
                posts++;
                sendWhatMayGo();
            }
            case GRANT -> {
                Locking waiting = locking;
                if (waiting != null && message.ticket() == tickets) {
                    locking = null;
                    waiting.onGrant(message.rank());
                }
            }
            default -> {
                String why = new String(
                        message.body().bytes(),
                        0,
                        Math.min(message.bytes(), message.body().capacity()),
                        UTF_8);
                fail(peers.blame(target, Reason.OTHER, "received a damaged batch: " + why));
            }
        }
    }

    private void onReply(WindowMessage reply) {
        Shipment shipment = inFlight.peek();
        if (shipment == null) {
            return;
        }
        List<BatchReply.Refused> refused;
        try {
            refused = BatchReply.refusals(reply.body(), reply.bytes(), shipment.batch);
        } catch (IllegalArgumentException e) {
            fail(peers.blame(target, Reason.OTHER, "sent a damaged reply: " + e.getMessage()));
            return;
        }
        inFlight.remove();
        inFlightBytes -= shipment.cost;
        shipment.batch.deliver(reply.body(), refused);
        Throwable fault = shipment.batch.fault();
        if (fault != null) {
            onRefusal(shipment.request, Failure.local("an operation's buffer could not be used", fault));
        } else if (!refused.isEmpty()) {
            Refusal first = refused.get(0).refusal();
            onRefusal(
                    shipment.request,
                    peers.blame(
                            target,
                            first.outOfRange() ? Reason.OUT_OF_RANGE : Reason.MISMATCH,
                            "refused an operation: " + first.text()));
        }
        answered++;
        sendWhatMayGo();
        settle();
    }

    private void onRefusal(@Nullable Flush owner, Failure why) {
        if (owner != null && !owner.isDone()) {
            owner.note(why);
        } else if (refusal == null) {
            refusal = why;
            channel.localRank().unreported().add("an operation on " + channel, why);
        }
    }

    /** The first refusal since the last one taken. */
    @Nullable
    Failure takeRefusal() {
        Failure first = refusal;
        if (first != null) {
            refusal = null;
            first.markReported();
        }
        return first;
    }

    /** Flushes of all targets now leave this one out. */
    void onFailureReported() {
        failureReported = true;
    }

    /** Drops every batch before anyone hears, so that nothing touches a failed call's buffers. */
    void fail(Failure why) {
        if (failure == null) {
            failure = why;
            inFlight.forEach(
                    shipment -> Objects.requireNonNull(shipment.transfer).abandon());
            inFlight.clear();
            unsent.clear();
            backlogBytes = 0;
            Locking waiting = locking;
            locking = null;
            if (waiting != null) {
                waiting.onTargetFailed(why);
            }
            settle();
        }
    }

    void watch(Flush.Goal goal) {
        goals.add(goal);
    }

    private void settle() {
        while (!goals.isEmpty() && hasReached(goals.element().batch())) {
            Flush.Goal goal = goals.remove();
            goal.flush().onReached(goal);
        }
    }
}
