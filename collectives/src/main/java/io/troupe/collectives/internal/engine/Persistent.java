package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Call;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Contexts;
import io.troupe.runtime.internal.channel.Turn;
import io.troupe.runtime.internal.channel.Turns;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Promise;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A persistent request: inactive, active or closed. A collective has an actor and a channel of its own, named after the
 * turn that made it, and its starts are that channel's turns, so requests may start in any order. A send or receive goes
 * through its communicator's actor instead, as it must keep its place among that communicator's other messages.
 */
public final class Persistent implements PersistentRequest {
    private final Supplier<Submission> starts;
    private final @Nullable Engine own;
    private volatile Operation latest;
    private boolean closed;

    private Persistent(Engine parent, Supplier<Submission> starts, @Nullable Engine own) {
        this.starts = starts;
        this.own = own;
        this.latest = Promise.fulfilled(parent.world().progress(), () -> "a persistent request", Status.EMPTY);
    }

    public static Persistent ofMessages(Engine engine, Supplier<Submission> starts) {
        return new Persistent(engine, starts, null);
    }

    public static Persistent ofCollective(Engine parent, Call call) {
        Engine own = parent.forPersistent();
        new Submission(parent, new Preparation(parent, own, call)).begin();
        return new Persistent(parent, () -> own.collective(call), own);
    }

    /** The turn that makes a persistent collective. It sends nothing. */
    private static final class Preparation extends Turn {
        Preparation(Engine parent, Engine own, Call call) {
            super(parent.channel(), Signatures.persistent(call.signature()));
            then(() -> open(own));
        }

        @Override
        protected void entered() {
            finish(false);
        }

        @Override
        protected void batchDone() {
            throw new IllegalStateException("a preparation has no transfers");
        }

        private void open(Engine own) {
            long turn = number();
            own.open(
                    turn < 0
                            ? ThreadLocalRandom.current().nextLong()
                            : Contexts.derive(channel().context(), turn));
            Failure failure = failure();
            if (failure == null) {
                Turns turns = channel().turns();
                turns.adopt(turn, own.channel());
                own.whenFinished(() -> turns.disown(turn));
            } else {
                own.channel().breakWith(failure);
            }
        }
    }

    /** The latest start. */
    public Operation latest() {
        return latest;
    }

    @Override
    public synchronized PersistentRequest start() {
        if (closed) {
            throw new IllegalStateException("a closed persistent request cannot be started");
        }
        if (!latest.isDone()) {
            throw new IllegalStateException(latest.describe() + " is still active, and cannot be started again");
        }
        Submission submission = starts.get();
        submission.begin();
        latest = submission.whole();
        return this;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (own != null) {
            own.close();
        }
    }

    @Override
    public Status await() {
        return latest.await();
    }

    @Override
    public Status await(Duration timeout) {
        return latest.await(timeout);
    }

    @Override
    public boolean test() {
        return latest.test();
    }

    @Override
    public void cancel() {
        latest.cancel();
    }

    @Override
    public CompletionStage<Status> toCompletionStage() {
        return latest.toCompletionStage();
    }
}
