package io.troupe.collectives.internal.engine;

import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.RankActor;
import io.troupe.runtime.internal.request.Reply;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The actor of a persistent request, which is inactive, active or closed. */
abstract sealed class PersistentActor extends RankActor<PersistentActor.Command>
        permits PersistentCollectiveActor, PersistentMessageActor {
    sealed interface Command extends LocalCommand {}

    /** The answer is the call that it starts. Running it tells the actor, and its thread may do so once for each start. */
    record Start(PersistentActor actor, Thread thread, Reply<ChannelOperation> reply) implements Command, Runnable {
        @Override
        public void run() {
            actor.tell(this);
        }
    }

    /** The transfers of a schedule's round are done. */
    record Advance(ScheduleRun run) implements Command {}

    /** The program has closed the request. A start that is active goes on. */
    record Close() implements Command {}

    record WorldClosed() implements Command {}

    /** The channel that it uses takes no more calls. */
    record Finished() implements Command {}

    private enum State {
        INACTIVE,
        ACTIVE,
        CLOSED
    }

    private @Nullable ChannelOperation latest;
    private final Supplier<ChannelOperation> starter = this::onStart;

    /** Whether the thread that asks is running this actor, and so is not waiting for the latest call. */
    private boolean askerDrives;

    private boolean closed;
    private boolean finished;

    PersistentActor(LocalRank rank) {
        super(rank);
    }

    /** Starts the call once more, or throws if its communicator or world has closed. */
    abstract ChannelOperation launch();

    /** Readies the call that {@link #launch} last returned for another start, if it can be. */
    final boolean rearmLatest() {
        return askerDrives && latest != null && latest.rearm();
    }

    abstract void onClose();

    void onWorldClosed() {}

    @Override
    protected final void onCommand(Command command) {
        if (command instanceof Start start) {
            askerDrives = start.thread == Thread.currentThread();
            start.reply.answer(starter);
        } else if (command instanceof Advance advance) {
            advance.run.advance();
        } else if (command instanceof Close) {
            closed = true;
            onClose();
        } else if (command instanceof WorldClosed) {
            onWorldClosed();
        } else if (command instanceof Finished) {
            finished = true;
        }
    }

    private State state() {
        if (closed) {
            return State.CLOSED;
        }
        return latest == null || latest.isDone() ? State.INACTIVE : State.ACTIVE;
    }

    private ChannelOperation onStart() {
        latest = switch (state()) {
            case INACTIVE -> launch();
            case ACTIVE ->
                throw new IllegalStateException(
                        Objects.requireNonNull(latest).describe() + " is still active, and cannot be started again");
            case CLOSED -> throw new IllegalStateException("a closed persistent request cannot be started");
        };
        return latest;
    }

    @Override
    protected final boolean isFinished() {
        return finished;
    }
}
