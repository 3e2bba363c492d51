package io.troupe.rma.internal.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.rma.internal.protocol.Batch;
import io.troupe.rma.internal.protocol.Format;
import io.troupe.rma.internal.protocol.Refusal;
import io.troupe.rma.internal.protocol.Reply;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.rma.internal.transport.Message;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The actor's end of the way to one target. Batches leave in order, each once the target has posted for its epoch and
 * while the bytes in flight are within the limit; so an early operation waits here, and costs its target nothing.
 */
public final class Lane {
    private static final class Shipment {
        final Batch batch;
        final long postsNeeded;
        final @Nullable Flush request;
        final int cost;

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
    private final Courier courier;
    private final Queue<Shipment> queued = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedCopies = new AtomicLong();
    private final ArrayDeque<Shipment> inFlight = new ArrayDeque<>(4);
    private final PriorityQueue<Goal> goals = new PriorityQueue<>(1, Comparator.comparingLong(Goal::batch));

    private int inFlightBytes;
    private long posts;
    private boolean targetClosed;
    private @Nullable Locking locking;
    private @Nullable Runnable whenIdle;

    // Callers read these.
    private volatile long answered;
    private volatile @Nullable Failure refusal;
    private volatile @Nullable Failure failure;
    private volatile boolean failureReported;

    Lane(int target, Channel channel, Courier courier) {
        this.target = target;
        this.channel = channel;
        this.courier = courier;
    }

    int target() {
        return target;
    }

    long answered() {
        return answered;
    }

    /** Why nothing more can be sent, if so. */
    @Nullable
    Failure failure() {
        return failure;
    }

    /** From any thread: whether a flush up to this batch has anything to wait for, or to report. */
    boolean hasNews(long batch) {
        return (answered < batch && !failureReported) || refusal != null;
    }

    /** From any thread: the memory that unsent batches take. */
    long backlogBytes() {
        return queuedCopies.get();
    }

    /** From any thread. */
    void enqueue(Batch batch, long postsNeeded, @Nullable Flush request) {
        queuedCopies.addAndGet(Format.cost(batch.copiedBytes()));
        queued.add(new Shipment(batch, postsNeeded, request));
    }

    /** Sends what may go now. */
    public void pump() {
        if (failure != null) {
            queued.clear();
            return;
        }
        for (Shipment next = queued.peek(); next != null; next = queued.peek()) {
            if (next.postsNeeded > posts) {
                if (targetClosed && inFlight.isEmpty()) {
                    fail(Failure.of(
                            Reason.RANK_LEFT, target, channel.nameOf(target) + " closed the window without posting"));
                }
                return;
            }
            if (inFlightBytes >= Format.IN_FLIGHT_BYTES) {
                return;
            }
            queued.remove();
            queuedCopies.addAndGet(-Format.cost(next.batch.copiedBytes()));
            inFlight.add(next);
            inFlightBytes += next.cost;
            next.transfer = courier.send(target, next.batch);
        }
    }

    public void onPost() {
        posts++;
        pump();
    }

    /** It will post no more, but still serves its memory. */
    public void onTargetClosed() {
        targetClosed = true;
        pump();
    }

    public void onGrant(long ticket, int abandonedBy) {
        if (locking != null) {
            locking.onGrant(ticket, abandonedBy);
        }
    }

    public void onRejection(Message rejection) {
        String why = new String(
                rejection.body().bytes(),
                0,
                Math.min(rejection.bytes(), rejection.body().capacity()),
                UTF_8);
        fail(Failure.of(Reason.OTHER, target, channel.nameOf(target) + " received a damaged batch: " + why));
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the actor writes.
    public void onReply(Message reply) {
        Shipment shipment = inFlight.peek();
        if (shipment == null) {
            return;
        }
        List<Reply.Refused> refused;
        try {
            refused = Reply.refusals(reply.body(), reply.bytes(), shipment.batch);
        } catch (IllegalArgumentException e) {
            fail(Failure.of(Reason.OTHER, target, channel.nameOf(target) + " sent a damaged reply: " + e.getMessage()));
            return;
        }
        inFlight.remove();
        inFlightBytes -= shipment.cost;
        shipment.batch.deliver(reply.body(), refused);
        if (!refused.isEmpty()) {
            onRefusal(shipment, refused.get(0).refusal());
        }
        answered++;
        pump();
        settle();
    }

    private void onRefusal(Shipment shipment, Refusal first) {
        Failure why = Failure.of(
                first.outOfRange() ? Reason.OUT_OF_RANGE : Reason.MISMATCH,
                target,
                channel.nameOf(target) + " refused an operation: " + first.text());
        if (shipment.request != null) {
            shipment.request.note(why);
        } else if (refusal == null) {
            refusal = why;
        }
    }

    /** The first refusal since the last one taken. */
    @Nullable
    Failure takeRefusal() {
        Failure first = refusal;
        if (first != null) {
            refusal = null;
        }
        return first;
    }

    /** Flushes of all targets now leave this one out. */
    void onFailureReported() {
        failureReported = true;
    }

    /** Drops every batch before anyone hears, so that nothing touches a failed call's buffers. */
    public void fail(Failure why) {
        if (failure == null) {
            failure = why;
            inFlight.forEach(
                    shipment -> Objects.requireNonNull(shipment.transfer).abandon());
            inFlight.clear();
            queued.clear();
            if (locking != null) {
                locking.onTargetFailed(why);
            }
            settle();
        }
    }

    boolean hasReached(long batch) {
        return answered >= batch || failure != null;
    }

    void watch(Goal goal) {
        goals.add(goal);
    }

    /** The call that waits for this target's lock, if any. */
    void awaitLock(@Nullable Locking call) {
        locking = call;
    }

    public boolean isIdle() {
        return failure != null || (inFlight.isEmpty() && queued.isEmpty());
    }

    /** For a lane that is not idle, and gets no more batches. */
    public void whenIdle(Runnable action) {
        whenIdle = action;
    }

    private void settle() {
        while (!goals.isEmpty() && hasReached(goals.element().batch())) {
            Goal goal = goals.remove();
            goal.flush().onReached(goal);
        }
        Runnable action = whenIdle;
        if (action != null && isIdle()) {
            whenIdle = null;
            action.run();
        }
    }
}
