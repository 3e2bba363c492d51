package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.progress.Clock;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.request.Failure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program's side of a member: it runs the tasks, and is all that reads or writes the state.
 *
 * <p>The state <em>before a step</em> is what it is at the last call of {@code step()} before that step's sum, or else as the sum
 * begins. Nobody can tell which call is the last, so each makes a copy while one is wanted, and the sum hands it on. A state that no
 * sum follows is never handed on: an exception may have left it half changed.
 */
public final class LoopMember {

    /** What the program does for one shard. */
    public interface Task<A> {
        void run(int shard, A part) throws Exception;
    }

    private static final int LONGEST_TRACE = 1500;

    /** Time for the other members to make the links of their next world. */
    private static final Duration NOTICE = Duration.ofMillis(500);

    private final LoopSpec spec;
    private final Progress progress;
    private final Clock clock;
    private final String self;
    private final LoopActor actor;
    private final Optional<Checkpoints> checkpoints;

    /** Held for each of the program's calls. It guards the fields that are not volatile. */
    private final AtomicBoolean inCall = new AtomicBoolean();

    private final AtomicBoolean closed = new AtomicBoolean();
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private final Map<Vectors<?>, Parts<?>> parts = new HashMap<>();

    private final LoopCounts counts = new LoopCounts();
    private final AtomicLong step = counts.step();

    /** When the others have had time to get ready for its leaving; null unless it is to leave. */
    private volatile @Nullable Long leavingNanos;

    private volatile boolean waitsForState = true;
    private boolean isBehind;
    private boolean saves;
    private boolean savesNext;

    /** What catching up has brought. Each {@code step()} restores it, in case the last step's update follows the first. */
    private @Nullable View restored;

    private boolean leavesNext;
    private boolean wantsCopy;
    private @Nullable View copy;

    private final MembershipRequest request;

    /** Reads the checkpoint, if there is one. It must then be {@linkplain #join joined} or closed. */
    public LoopMember(LoopHost host, LoopSpec spec) {
        Environment environment = host.environment();
        Optional<CheckpointFile> file =
                spec.checkpoint().map(path -> new CheckpointFile(path, spec.shards(), spec.state()));
        Optional<PackedState> saved = file.flatMap(CheckpointFile::read);
        PackedState startState = saved.orElseGet(
                () -> spec.size() == 0 ? null : new PackedState(0, spec.state().copy(null)));
        this.spec = spec;

        this.progress = environment.progress();
        this.clock = environment.clock();
        this.self = environment.control().self().toString();
        this.actor =
                new LoopActor(host, spec.name(), spec.shards(), spec.state().bytes(), startState);
        this.checkpoints = file.map(checked -> new Checkpoints(checked, spec.checkpointInterval(), environment));
        this.request = new MembershipRequest(
                spec.name(),
                List.of(
                        new Candidate.Term("the number of shards", String.valueOf(spec.shards())),
                        new Candidate.Term(
                                "the shape of the state", spec.state().shape())),
                spec.size(),
                saved.isPresent(),
                spec.fixed(),
                spec.seeds(),
                actor::step);
        progress.execute(actor::spawn);
    }

    /** Waits until this member has the loop's step and state. */
    public void join() {
        catchUp("join", call -> new LoopActor.Join(call, request));
        restored = null;
    }

    private void catchUp(String call, Function<LoopCall, LoopActor.Command> command) {
        waitsForState = true;
        if (ask(call, command) instanceof LoopCall.Restore restore) {
            restored = restore.state().bytes();
            spec.state().restore(restored);
            step.set(restore.state().step());
            counts.restores().incrementAndGet();
        }
        waitsForState = false;
    }

    public LoopCounts counts() {
        return counts;
    }

    public long step() {
        if (closed.get() || inCall.getAndSet(true)) {
            return step.get();
        }
        try {
            if (isBehind) {
                isBehind = false;
                catchUp("step", LoopActor.CatchUp::new);
            } else if (restored != null) {
                spec.state().restore(restored);
            } else {
                leavesNext |= isTimeToLeave();
                wantsCopy |= leavesNext && saves;
                copy = wantsCopy ? spec.state().copy(copy) : null;
            }
            return step.get();
        } finally {
            inCall.set(false);
        }
    }

    public <A> void sum(Vectors<A> vectors, A total, Task<A> task) {
        View into = vectors.view(total);
        Objects.requireNonNull(task, "task");
        if (inCall.getAndSet(true)) {
            throw new IllegalStateException("the loop \"" + spec.name() + "\" is in another call already");
        }
        try {
            if (leavesNext) {
                close(takeState());
                throw Failure.of(Reason.CLOSED, "this member has left the loop, as its process is exiting")
                        .report(describe("sum"));
            }
            sum(partsOf(vectors, (int) into.count()), into, task);
        } catch (OutOfMemoryError e) {
            // The others would wait for a member that is in a sum and does nothing more.
            actor.post(new LoopActor.Quit(null, Failure.local("this member has left the loop", e), null));
            throw e;
        } finally {
            inCall.set(false);
        }
    }

    private <A> void sum(Parts<A> own, View into, Task<A> task) {
        Sum sum = new Sum(into.element(), into.bytes(), spec.state().hashAt(step.get()));
        PackedState state = takeState();
        if (savesNext && state != null && !closed.get()) {
            checkpoints.orElseThrow().save(state);
        }
        restored = null;
        LoopCall.Answer answer = ask("sum", call -> new LoopActor.Begin(call, sum, state));
        while (answer instanceof LoopCall.Work work) {
            List<View> sums = own.of(work.shards(), (part, shard) -> run(task, shard, part));
            answer = ask("sum", call -> new LoopActor.Contribute(call, work.shards(), sums));
        }
        LoopCall.Total done = (LoopCall.Total) answer;
        own.clear();
        View.copy(done.total(), 0, into, 0, into.bytes());

        isBehind = done.isBehind();
        saves = done.saves() && checkpoints.isPresent();
        savesNext = saves && checkpoints.orElseThrow().isDue();
        leavesNext = isTimeToLeave();
        wantsCopy = done.givesState() || savesNext || (leavesNext && saves);
        counts.members().set(done.members());
        step.incrementAndGet();
    }

    /** Null if no copy is wanted. */
    private @Nullable PackedState takeState() {
        PackedState state = wantsCopy
                ? new PackedState(step.get(), copy == null ? spec.state().copy(null) : copy)
                : null;
        wantsCopy = false;
        copy = null;
        return state;
    }

    @SuppressWarnings("unchecked") // Each entry's key and value are of one type of array.
    private <A> Parts<A> partsOf(Vectors<A> vectors, int length) {
        return (Parts<A>) parts.compute(
                vectors,
                (any, last) ->
                        last != null && last.hasLength(length) ? last : new Parts<>(vectors, length, spec.shards()));
    }

    private <A> void run(Task<A> task, int shard, A part) {
        if (actor.hasEnded()) {
            ask("sum", call -> new LoopActor.Quit(call, LoopActor.CLOSED, null));
        }
        counts.tasks().incrementAndGet();
        try {
            task.run(shard, part);
        } catch (Throwable thrown) {
            String what = "the task for shard " + shard + " of step " + step + " threw ";
            Reason reason = Reason.OP_FAILED;
            if (thrown instanceof InterruptedException) {
                Thread.currentThread().interrupt();
                reason = Reason.INTERRUPTED;
            } else if (closed.get() || isJvmExiting()) {
                // Whoever is ending this member may have closed what the task uses, which is no fault of the loop's.
                reason = Reason.CLOSED;
            }
            ControlMessage.LoopFailure forOthers = reason == Reason.OP_FAILED
                    ? new ControlMessage.LoopFailure(Reason.PEER_FAILED, "on " + self + ", " + what + traceOf(thrown))
                    : null;
            Failure why = new Failure(reason, Failure.NO_PEER, what + thrown, thrown);
            ask("sum", call -> new LoopActor.Quit(call, why, forOthers));
        }
    }

    private static boolean isJvmExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }

    private static String traceOf(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        for (Throwable each = thrown; each != null && text.length() < LONGEST_TRACE; each = each.getCause()) {
            text.append(text.isEmpty() ? "" : ", caused by ").append(each);
            Stream.of(each.getStackTrace())
                    .findFirst()
                    .ifPresent(frame -> text.append(" at ").append(frame));
        }
        return text.toString();
    }

    /** From any thread. A call in progress fails. */
    public void close() {
        close(null);
    }

    private void close(@Nullable PackedState state) {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            ask("close", call -> new LoopActor.Close(call, state));
        } catch (TroupeException nodeEnded) {
            // There is nobody left to tell.
        }
        try {
            checkpoints.ifPresent(saved -> saved.finish(state != null && saves ? state : null));
        } finally {
            left.complete(null);
        }
    }

    /** From any thread: the member leaves as one of its next sums begins, or now if it has no step to finish. The result completes once it is closed. */
    public CompletionStage<Void> leaveBetweenSteps() {
        actor.retire();
        leavingNanos = clock.nanos() + (counts.members().get() > 1 ? NOTICE.toNanos() : 0);
        if (waitsForState) {
            actor.post(new LoopActor.Quit(null, LoopActor.CLOSED, null));
        }
        return left;
    }

    private boolean isTimeToLeave() {
        Long nanos = leavingNanos;
        return nanos != null && clock.nanos() - nanos >= 0;
    }

    private LoopCall.Answer ask(String name, Function<LoopCall, LoopActor.Command> command) {
        LoopCall call =
                new LoopCall(progress, () -> describe(name), why -> actor.tell(new LoopActor.Quit(null, why, null)));
        LoopActor.Command made = command.apply(call);
        return call.await(() -> actor.tell(made));
    }

    private String describe(String call) {
        return call + (step.get() < 0 ? "" : " at step " + step) + " of the loop \"" + spec.name() + "\" on " + self;
    }
}
