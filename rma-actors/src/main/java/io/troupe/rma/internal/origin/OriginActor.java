package io.troupe.rma.internal.origin;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.ScheduleEngine;
import io.troupe.collectives.internal.engine.ScheduleRun;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.server.Exposure;
import io.troupe.rma.internal.server.TargetActor;
import io.troupe.rma.internal.transport.WindowMessage;
import io.troupe.rma.internal.transport.WindowOperation;
import io.troupe.rma.internal.transport.WindowTransport;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.RankActor;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Reply;
import io.troupe.runtime.internal.request.StageOperation;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window's side as an origin: it owns this rank's epochs, and the operations on their way to each target.
 *
 * <p>A rank that closes the window says so at once. First it tells each target that it still has batches for, and those
 * get a farewell later.
 */
public final class OriginActor extends RankActor<OriginActor.Command> {
    public sealed interface Command extends LocalCommand {}

    /** The answer is the call, started, or the exception that refuses it. */
    public record Ask(WindowCall call, Reply<Operation> reply) implements Command {}

    public record ExposureAwaited() implements Command {}

    public record Arrived(WindowMessage message) implements Command {}

    /** A member has closed the window, or is gone altogether. It comes behind that member's messages. */
    public record Left(int member) implements Command {}

    /** No call follows; those before it go on. */
    public record Close() implements Command {}

    public record Retired() implements Command {}

    private record Advance(ScheduleRun barrier) implements Command {}

    /** Past this much unsent for one target, an operation without a request waits. */
    private static final long MAX_BACKLOG_BYTES = 2 << 20;

    private final Channel channel;
    private final WindowTransport transport;
    private final TargetActor ownTarget;
    private final ScheduleEngine schedules;
    private final Epochs epochs;
    private final List<TargetQueue> queues;
    private final Operation nothing;
    private @Nullable Failure whyClosed;
    private boolean retired;

    public OriginActor(
            Channel channel,
            CommunicatorHandle parent,
            WindowTransport transport,
            TargetActor ownTarget,
            Map<Integer, MappedTarget> mapped) {
        super(channel.localRank());
        this.channel = channel;
        this.transport = transport;
        this.ownTarget = ownTarget;
        this.schedules =
                ScheduleEngine.sharing(channel, parent.planner(), parent.place(), run -> tell(new Advance(run)));
        this.epochs = new Epochs(channel.toString());
        this.queues = IntStream.range(0, channel.size())
                .mapToObj(target -> new TargetQueue(target, channel, transport, mapped.get(target)))
                .toList();
        this.nothing = StageOperation.done(channel.localRank().progress());
    }

    @Override
    protected void onCommand(Command command) {
        if (command instanceof Ask ask) {
            ask.reply.answer(() -> onCall(ask.call));
        } else if (command instanceof Arrived arrived) {
            queues.get(arrived.message.from()).onMessage(arrived.message);
            transport.buffers().recycle(arrived.message.body());
        } else if (command instanceof ExposureAwaited) {
            epochs.onExposureAwaited();
        } else if (command instanceof Advance advance) {
            advance.barrier.advance();
        } else if (command instanceof Left left) {
            queues.get(left.member).onTargetLeft();
        } else if (command instanceof Close) {
            close();
        } else if (command instanceof Retired) {
            retired = true;
        }
    }

    @Override
    protected boolean isFinished() {
        return retired;
    }

    /** Drops every batch now, before the calls fail, so that nothing touches their buffers afterwards. */
    public void onBroken(Failure why) {
        whyClosed = whyClosed == null ? why : whyClosed;
        queues.forEach(queue -> queue.fail(why));
        channel.close();
    }

    private Operation onCall(WindowCall call) {
        String name = call.name();
        if (whyClosed != null) {
            throw whyClosed.report(name + " on " + channel);
        } else if (call instanceof WindowCall.Issue issue) {
            return issue(name, issue.access());
        } else if (call instanceof WindowCall.IssueWithRequest issue) {
            return request(name, issue.access());
        } else if (call instanceof WindowCall.FlushTarget flush) {
            epochs.flush(name, flush.target());
            return started(flushOf(new Flush(channel, name, flush.target()), flush.target(), flush.local()));
        } else if (call instanceof WindowCall.Lock lock) {
            epochs.beginLock(lock.target());
            return started(new Locking(channel, queues, epochs, lock.target(), lock.exclusive()));
        } else if (call instanceof WindowCall.Unlock unlock) {
            return unlock(name, unlock.target());
        } else if (call instanceof WindowCall.EnterFence fence) {
            return fence(fence);
        } else if (call instanceof WindowCall.Start start) {
            epochs.start(start.targets());
            start.targets().stream().forEach(target -> queues.get(target).startEpoch());
            return nothing;
        } else if (call instanceof WindowCall.Complete) {
            return complete(name);
        } else if (call instanceof WindowCall.Post post) {
            Exposure exposure = new Exposure(channel, post.origins());
            epochs.post(exposure);
            ownTarget.tell(new TargetActor.Post(exposure));
            return nothing;
        }
        return epochs.exposure(name, ((WindowCall.AwaitOrigins) call).ends());
    }

    private Operation issue(String name, Access access) {
        epochs.access(name, access.rank());
        TargetQueue queue = queues.get(access.rank());
        Failure failure = queue.failure();
        if (failure != null) {
            throw failure.report(name + " at rank " + access.rank() + " on " + channel);
        }
        queue.write(access);
        if (queue.backlogBytes() <= MAX_BACKLOG_BYTES) {
            return nothing;
        }
        Flush room = new Flush(channel, name, access.rank());
        room.add(queue, (queue.answered() + queue.sealed()) / 2, 0);
        return started(room);
    }

    private Operation request(String name, @Nullable Access access) {
        Flush request = new Flush(channel, name, access == null ? WindowOperation.NO_TARGET : access.rank());
        if (access != null) {
            epochs.access(name, access.rank());
            queues.get(access.rank()).writeFor(request, access);
        }
        return started(request);
    }

    /** A flush of all targets fails for a lost one only if operations were lost with it. */
    private <F extends Flush> F flushOf(F flush, int target, boolean local) {
        flush.reportRefusals();
        for (TargetQueue queue : target == WindowOperation.NO_TARGET ? queues : List.of(queues.get(target))) {
            long batch = local ? queue.lastBorrowing() : queue.seal();
            if (target != WindowOperation.NO_TARGET) {
                flush.add(queue, batch, Flush.ALIVE);
            } else if (queue.hasNews(batch)) {
                flush.add(queue, batch, Math.min(batch, queue.lastWithOperations()));
            }
        }
        return flush;
    }

    private Operation unlock(String name, int target) {
        epochs.unlock(target);
        Flush flush = new Flush(channel, name, target);
        if (target == WindowOperation.NO_TARGET) {
            queues.forEach(queue -> queue.writer().unlock());
            return started(flushOf(flush, target, false));
        }
        queues.get(target).writer().unlock();
        flush.addAllOf(queues.get(target));
        return started(flush);
    }

    private Operation complete(String name) {
        Flush flush = new Flush(channel, name, WindowOperation.NO_TARGET);
        for (int target : epochs.complete()) {
            queues.get(target).writer().complete();
            flush.addAllOf(queues.get(target));
        }
        return started(flush);
    }

    private Operation fence(WindowCall.EnterFence call) {
        epochs.beginFence(call.name());
        Fence fence = new Fence(channel, call.name(), call.kind(), schedules, allEntered -> {
            epochs.endFence(allEntered && call.opensEpoch());
            if (call.kind() == Kind.FREE_WINDOW) {
                close();
            }
        });
        return started(flushOf(fence, WindowOperation.NO_TARGET, false));
    }

    private static Operation started(WindowOperation operation) {
        operation.start();
        return operation;
    }

    private void close() {
        if (whyClosed != null) {
            return;
        }
        whyClosed = Channel.CLOSED;
        // A lock is of no use now, and waiting for one could keep another from being released.
        channel.operations().stream().filter(Locking.class::isInstance).forEach(call -> call.fail(Channel.CLOSED));
        for (TargetQueue queue : queues) {
            queue.seal();
            if (!queue.isIdle()) {
                transport.signal(queue.target(), WindowMessage.Kind.LINGER);
                channel.peers().confirmOnClosing(queue.target());
                Flush last = new Flush(channel, "close", queue.target());
                last.add(queue, queue.sealed(), queue.lastWithOperations());
                last.then(() -> onDrained(last, queue.target()));
                last.start();
            }
        }
        ownTarget.tell(new TargetActor.Close());
    }

    /** No call is left to tell of operations that were never applied. A loss, though, fails other calls too. */
    private void onDrained(Flush last, int target) {
        Failure why = last.failure();
        if (why != null && why.reason() == Reason.RANK_LEFT) {
            channel.localRank().unreported().add(last.describe(), why.prefixed("operations were not applied: "));
        }
        transport.signal(target, WindowMessage.Kind.FAREWELL);
    }
}
