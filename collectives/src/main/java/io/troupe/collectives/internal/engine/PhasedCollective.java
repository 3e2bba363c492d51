package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective call that runs several schedules, with work between them that is done outside the progress lock. It has
 * one number however far it gets, so a rank that gives up at any point fails this call on the others, and no later one.
 */
public final class PhasedCollective extends ScheduleRun {

    /** One schedule of the call, and the wait for it. */
    final class PhaseRun extends Operation {
        private final Phase.Run<?> phase;

        private PhaseRun(Phase.Run<?> phase) {
            super(PhasedCollective.this.progress());
            this.phase = phase;
        }

        void start() {
            if (PhasedCollective.this.isDone()) {
                return;
            }
            if (phase.steps().isEmpty()) {
                run(phase.arguments());
            } else {
                run(phase.arguments(), phase.steps());
            }
        }

        @Override
        public void abandon(Failure why) {
            PhasedCollective.this.abandon(why);
        }

        @Override
        public List<PhasedCollective> parts() {
            return List.of(PhasedCollective.this);
        }

        @Override
        public String describe() {
            return PhasedCollective.this.describe();
        }
    }

    private final CommunicatorHandle communicator;
    private PhaseRun current;

    private PhasedCollective(CommunicatorHandle communicator, Arguments identity, Phase.Run<?> first) {
        super(communicator.channel(), identity);
        this.communicator = communicator;
        this.current = new PhaseRun(first);
        then(() -> current.end(failure()));
    }

    /**
     * A call as its caller has prepared it.
     *
     * @param identity what all ranks must agree on
     */
    public record Plan<T extends @Nullable Object>(Arguments identity, Phase.Run<T> first) {}

    /** Makes the call, and does the work between its schedules on this thread. If {@code prepare} throws, it is refused. */
    public static <T extends @Nullable Object> T call(CommunicatorHandle communicator, Supplier<Plan<T>> prepare) {
        Plan<T> plan = communicator.orRefuse(prepare);
        PhasedCollective call = new PhasedCollective(communicator, plan.identity, plan.first);
        call.current.runBlocking(communicator.startOf(call));
        Phase<T> phase = call.after(plan.first);
        while (phase instanceof Phase.Run<T> next) {
            PhaseRun run = call.new PhaseRun(next);
            run.runBlocking(() -> call.proceed(run));
            phase = call.after(next);
        }
        return ((Phase.Result<T>) phase).value();
    }

    /** As {@link #call}, but only {@code prepare} runs on this thread, and the later work on a callback thread. */
    public static <T extends @Nullable Object> CompletionStage<T> begin(
            CommunicatorHandle communicator, Supplier<Plan<T>> prepare) {
        Plan<T> plan = communicator.orRefuse(prepare);
        PhasedCollective call = new PhasedCollective(communicator, plan.identity, plan.first);
        CompletableFuture<T> result = new CompletableFuture<>();
        call.resumeAfter(call.current, plan.first, result);
        communicator.begin(call);
        return result;
    }

    private <T extends @Nullable Object> void resumeAfter(
            PhaseRun run, Phase.Run<T> phase, CompletableFuture<T> result) {
        run.then(() -> progress().callbacks().execute(() -> {
            try {
                run.await();
                continueWith(after(phase), result);
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(new CompletionException(e));
            }
        }));
    }

    private <T extends @Nullable Object> void continueWith(Phase<T> phase, CompletableFuture<T> result) {
        if (phase instanceof Phase.Run<T> next) {
            PhaseRun run = new PhaseRun(next);
            resumeAfter(run, next, result);
            progress().submit(() -> proceed(run));
        } else {
            result.complete(((Phase.Result<T>) phase).value());
        }
    }

    private <T extends @Nullable Object> Phase<T> after(Phase.Run<T> phase) {
        try {
            return phase.next().get();
        } catch (RuntimeException | Error e) {
            progress().execute(() -> abandon(RefusedCall.failure(RefusedCall.reasonFor(e))));
            throw e;
        }
    }

    /** Under the lock. Once the call has failed, its actor may have stopped and would not answer. */
    private void proceed(PhaseRun run) {
        current = run;
        if (isDone()) {
            run.end(failure());
        } else {
            communicator.actor().tell(new CommunicatorActor.StartPhase(run));
        }
    }

    @Override
    protected void onEntered() {
        current.start();
    }

    @Override
    protected boolean synchronizes() {
        return true;
    }

    @Override
    protected void onScheduleDone() {
        if (current.phase.isLast().getAsBoolean()) {
            finish(true);
        } else {
            current.end(null);
        }
    }
}
