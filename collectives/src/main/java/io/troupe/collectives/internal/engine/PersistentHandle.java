package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.request.CallSites;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Reply;
import io.troupe.runtime.internal.request.StageOperation;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The callers' side of a persistent request. It stands for the start that its actor accepted last. */
public final class PersistentHandle implements PersistentRequest {
    private final Progress progress;
    private final CallSites sites;
    private final PersistentActor actor;
    private volatile Operation latest;
    private PersistentActor.@Nullable Start lastStart;

    private PersistentHandle(CommunicatorHandle communicator, PersistentActor actor) {
        this.progress = communicator.rank().progress();
        this.sites = communicator.sites();
        this.actor = actor;
        this.latest = StageOperation.done(progress);
    }

    public static PersistentRequest ofMessages(CommunicatorHandle communicator, Supplier<ChannelOperation> calls) {
        PersistentMessageActor actor = new PersistentMessageActor(communicator, calls);
        actor.spawn();
        return new PersistentHandle(communicator, actor);
    }

    public static PersistentRequest ofCollective(CommunicatorHandle communicator, Supplier<Arguments> arguments) {
        PersistentCollectiveActor actor =
                communicator.orRefuse(() -> new PersistentCollectiveActor(communicator, arguments.get()));
        communicator.begin(actor.preparation(communicator.channel()));
        return new PersistentHandle(communicator, actor);
    }

    public Operation latest() {
        Operation call = latest;
        call.noteUser();
        return call;
    }

    @Override
    public PersistentRequest start() {
        PersistentActor.Start start = lastStart;
        if (start == null || start.thread() != Thread.currentThread()) {
            start = new PersistentActor.Start(actor, Thread.currentThread(), new Reply<>(progress));
            lastStart = start;
        }
        ChannelOperation call = start.reply().ask(start);
        call.noteSite(sites);
        if (latest != call) {
            latest = call;
        }
        return this;
    }

    @Override
    public void close() {
        actor.post(new PersistentActor.Close());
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
