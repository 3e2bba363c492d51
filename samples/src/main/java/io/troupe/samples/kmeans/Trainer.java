package io.troupe.samples.kmeans;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.javadsl.TimerScheduler;
import io.troupe.collectives.ElasticLoop;
import io.troupe.samples.kmeans.RunStatus.State;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * One node's part in one run. It never blocks: each handler starts one call of the run's {@link ElasticLoop}, whose outcome is its
 * next message. It has no recovery code, as the loop goes on with whichever nodes are left.
 *
 * <p>Step k is iteration k + 1. In one step more, the first shard's task checks the centroids against a serial run.
 */
final class Trainer extends AbstractBehavior<Trainer.Command> {

    /** So many nodes can share a run. */
    static final int SHARDS = 48;

    sealed interface Command {}

    private record Continue() implements Command {}

    private record AtStep(long step) implements Command {}

    private record Tallied(int iteration) implements Command {}

    private record Checked() implements Command {}

    private record Failed(Throwable cause) implements Command {}

    private final TimerScheduler<Command> timers;
    private final Runs.Invitation run;
    private final RunSpec spec;
    private final ElasticLoop loop;
    private final Model model;
    private final ActorRef<RunStatus> reportTo;
    private final long[] tally;
    private final long[] matchesSerial = new long[1];

    /** Only the loop's tasks use it, one at a time. */
    private final Map<Integer, Shard> shards = new HashMap<>();

    private int iteration;

    /** The trainer owns the loop, whose state is the model's. */
    static Behavior<Command> create(Runs.Invitation run, ElasticLoop loop, Model model, ActorRef<RunStatus> reportTo) {
        return Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new Trainer(context, timers, run, loop, model, reportTo)));
    }

    private Trainer(
            ActorContext<Command> context,
            TimerScheduler<Command> timers,
            Runs.Invitation run,
            ElasticLoop loop,
            Model model,
            ActorRef<RunStatus> reportTo) {
        super(context);
        this.timers = timers;
        this.run = run;
        this.spec = run.spec();
        this.loop = loop;
        this.model = model;
        this.reportTo = reportTo;
        this.tally = model.emptyTally();
        reportTo.tell(status(State.TRAINING, run.nodes()));
        context.getSelf().tell(new Continue());
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Continue.class, next -> pipe(loop.stepAsync(), AtStep::new))
                .onMessage(AtStep.class, at -> onStep((int) at.step()))
                .onMessage(Tallied.class, this::onTallied)
                .onMessage(Checked.class, checked -> onChecked())
                .onMessage(
                        Failed.class,
                        failed -> end(status(State.TRAINING, loop.members()).failed(RunStatus.reason(failed.cause()))))
                .onSignal(PostStop.class, stop -> onStop())
                .build();
    }

    private Behavior<Command> onStep(int step) {
        iteration = Math.min(step, spec.iterations());
        if (step < spec.iterations()) {
            return pipe(
                    loop.sumAsync(
                            tally,
                            (shard, part) -> model.addTo(
                                    part, shards.computeIfAbsent(shard, any -> Shard.of(spec, shard, SHARDS)))),
                    done -> new Tallied(step + 1));
        }
        return pipe(
                loop.sumAsync(matchesSerial, (shard, part) -> {
                    part[0] = shard == 0 && Model.serial(spec).centroids().equals(model.centroids()) ? 1 : 0;
                }),
                done -> new Checked());
    }

    private Behavior<Command> onTallied(Tallied tallied) {
        model.advance(tally);
        iteration = tallied.iteration();
        reportTo.tell(status(State.TRAINING, loop.members()));
        if (spec.pauseMillis() == 0) {
            getContext().getSelf().tell(new Continue());
        } else {
            timers.startSingleTimer(new Continue(), Duration.ofMillis(spec.pauseMillis()));
        }
        return this;
    }

    private Behavior<Command> onChecked() {
        RunStatus verified = status(State.VERIFIED, loop.members());
        return end(
                matchesSerial[0] == 1 ? verified : verified.failed("the centroids differ from those of a serial run"));
    }

    private Behavior<Command> end(RunStatus last) {
        reportTo.tell(last);
        return Behaviors.stopped();
    }

    private Behavior<Command> onStop() {
        loop.closeAsync();
        return this;
    }

    private RunStatus status(State state, int nodes) {
        return new RunStatus(run.id(), state, iteration, run.nodes(), nodes, model.centroids(), null);
    }

    private <T> Behavior<Command> pipe(CompletionStage<T> call, Function<T, Command> onValue) {
        getContext().pipeToSelf(call, (value, failure) -> failure == null ? onValue.apply(value) : new Failed(failure));
        return this;
    }
}
