package io.troupe.rma.internal.origin;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window's side as an origin. Callers check the epoch, fill batches and post their waits to the actor under this
 * object's monitor, so a small operation costs no message, and the actor sees calls in the order that they took effect.
 * Nobody waits, or takes the progress lock, while holding the monitor.
 */
public final class Origin {
    /** Past this much unsent for one target, an operation without a request waits. */
    private static final long MAX_BACKLOG_BYTES = 2 << 20;

    /** The actor's. */
    public interface Mailbox {
        void launch(Wait wait);

        void pump(Lane lane);

        void close();
    }

    /** What the caller of {@link #issue} has to do next. */
    public enum Next {
        NOTHING,
        SEND,
        WAIT_FOR_ROOM
    }

    private final Channel channel;
    private final Engine barriers;
    private final Mailbox mailbox;
    private final Epochs epochs;
    private final Exposures exposures;
    private final List<Outbound> outbound;
    private @Nullable Failure closed;
    private @Nullable Flush fence;
    private long tickets;

    public Origin(Channel channel, Engine barriers, Courier courier, Mailbox mailbox) {
        this.channel = channel;
        this.barriers = barriers;
        this.mailbox = mailbox;
        this.epochs = new Epochs(channel.toString());
        this.exposures = new Exposures(channel, courier, epochs);
        this.outbound = IntStream.range(0, channel.size())
                .mapToObj(target -> new Outbound(new Lane(target, channel, courier)))
                .toList();
    }

    public Lane lane(int target) {
        return outbound.get(target).lane;
    }

    public Exposures exposures() {
        return exposures;
    }

    public Flush newFlush(String call, int target) {
        return new Flush(channel, call, target);
    }

    public Locking newLocking(int target, boolean exclusive) {
        return new Locking(this, channel, target, exclusive);
    }

    public Flush newFence(String call, boolean opensEpoch) {
        return new Fence(channel, call, barriers, Kind.FENCE, entered -> onFenceEnded(entered && opensEpoch));
    }

    public Flush newFree() {
        return new Fence(channel, "free", barriers, Kind.FREE_WINDOW, entered -> {
            onFenceEnded(false);
            close();
        });
    }

    public synchronized Next issue(String call, Access access) {
        Outbound way = admit(call, access.rank());
        Failure failure = way.lane.failure();
        if (failure != null) {
            throw failure.in(call + " at rank " + access.rank() + " on " + channel);
        }
        long before = way.sealed();
        if (access.bytes() > 0) {
            way.writer.write(access);
        }
        if (way.sealed() == before) {
            return Next.NOTHING;
        }
        return way.lane.backlogBytes() > MAX_BACKLOG_BYTES ? Next.WAIT_FOR_ROOM : Next.SEND;
    }

    public synchronized void issue(Flush request, Access access) {
        Outbound way = admit(request.kind(), access.rank());
        if (access.bytes() > 0) {
            request.setBytes(access.bytes());
            way.writeFor(request, access);
            request.add(way.lane, way.sealed(), way.sealed());
        }
        mailbox.launch(request);
    }

    private Outbound admit(String call, int target) {
        requireOpen(call);
        epochs.access(call, target);
        return outbound.get(target);
    }

    public void send(int target) {
        mailbox.pump(lane(target));
    }

    /** Waits until half of the target's backlog has been answered. */
    public synchronized void waitForRoom(Flush wait, int target) {
        requireOpen(wait.kind());
        Outbound way = outbound.get(target);
        wait.add(way.lane, (way.lane.answered() + way.sealed()) / 2, 0);
        mailbox.launch(wait);
    }

    public synchronized void sync(Flush wait) {
        requireOpen(wait.kind());
        mailbox.launch(wait);
    }

    /** Of one target, or of all for {@link Wait#NO_TARGET}. A local one waits only for the user's buffers. */
    public synchronized void flush(Flush wait, int target, boolean local) {
        requireOpen(wait.kind());
        epochs.flush(wait.kind(), target);
        if (target == Wait.NO_TARGET) {
            addAll(wait, local);
        } else {
            Outbound way = outbound.get(target);
            wait.add(way.lane, local ? way.lastBorrowing() : way.seal(), Goal.ALIVE);
        }
        launchReporting(wait);
    }

    /** A lost target fails the call only if operations were lost with it. */
    private void addAll(Flush wait, boolean local) {
        for (Outbound way : outbound) {
            long batch = local ? way.lastBorrowing() : way.seal();
            if (way.lane.hasNews(batch)) {
                wait.add(way.lane, batch, Math.min(batch, way.lastWithOperations()));
            }
        }
    }

    private void launchReporting(Flush wait) {
        wait.reportRefusals();
        mailbox.launch(wait);
    }

    /** For a wait from {@link #newFence} or {@link #newFree}. */
    public synchronized void fence(Flush wait) {
        requireOpen(wait.kind());
        exposures.requireNone(wait.kind());
        epochs.beginFence(wait.kind());
        fence = wait;
        addAll(wait, false);
        launchReporting(wait);
    }

    private synchronized void onFenceEnded(boolean opensEpoch) {
        fence = null;
        epochs.endFence(opensEpoch);
        if (closed != null) {
            barriers.close();
        }
    }

    public synchronized void start(BitSet targets) {
        requireOpen("start");
        epochs.start(targets);
        targets.stream().forEach(target -> outbound.get(target).startEpoch());
    }

    public synchronized void complete(Flush wait) {
        requireOpen(wait.kind());
        for (int target : epochs.complete()) {
            Outbound way = outbound.get(target);
            way.writer.complete();
            wait.add(way.lane, way.seal(), way.sealed());
        }
        launchReporting(wait);
    }

    public synchronized void post(BitSet origins) {
        requireOpen("post");
        mailbox.launch(exposures.post(origins));
    }

    public synchronized Exposure exposure(String call) {
        requireOpen(call);
        return exposures.open(call);
    }

    /** The epoch ends when its last origin has completed, which may be now. */
    public synchronized void markAwaited(Exposure exposure) {
        exposures.markAwaited(exposure);
    }

    public synchronized void lock(Locking wait, int target) {
        requireOpen(wait.kind());
        if (target == Wait.NO_TARGET) {
            epochs.beginLockAll();
        } else {
            epochs.beginLock(target);
        }
        mailbox.launch(wait);
    }

    synchronized long askForLock(int target, boolean exclusive) {
        Outbound way = outbound.get(target);
        way.writer.lock(exclusive, ++tickets);
        way.seal();
        return tickets;
    }

    synchronized void withdraw(int target) {
        Outbound way = outbound.get(target);
        way.writer.withdraw();
        way.seal();
    }

    synchronized void onLockingEnded(int target, boolean held) {
        if (target == Wait.NO_TARGET) {
            epochs.endLockAll(held);
        } else {
            epochs.endLock(target, held);
        }
    }

    public synchronized void unlock(Flush wait, int target) {
        requireOpen(wait.kind());
        if (target == Wait.NO_TARGET) {
            epochs.unlockAll();
            outbound.forEach(way -> way.writer.unlock());
            addAll(wait, false);
        } else {
            epochs.unlock(target);
            Outbound way = outbound.get(target);
            way.writer.unlock();
            wait.add(way.lane, way.seal(), way.sealed());
        }
        launchReporting(wait);
    }

    /** What has been issued is still sent. */
    public void close() {
        close(Channel.CLOSED);
    }

    /** Later calls throw {@code why}. */
    public synchronized void close(Failure why) {
        if (closed == null) {
            closed = why;
            outbound.forEach(Outbound::seal);
            if (fence == null) {
                barriers.close();
            }
            mailbox.close();
        }
    }

    public synchronized void requireOpen(String call) {
        if (closed != null) {
            throw closed.in(call + " on " + channel);
        }
    }
}
