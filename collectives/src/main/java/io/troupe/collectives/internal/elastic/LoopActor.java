package io.troupe.collectives.internal.elastic;

import io.troupe.collectives.internal.call.LoopCalls;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.node.MembershipCommand;
import io.troupe.runtime.internal.node.MembershipListener;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.ProgressActor;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.request.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The actor of one member of an elastic loop. It outlasts the loop's worlds. In each it tells the others its {@link Position},
 * and works through the {@link Agenda} that follows, one call at a time. When a call fails it asks for another world, and loses
 * nothing: it keeps the last total, and the program keeps its parts. It never touches the program's state, only copies.
 */
final class LoopActor extends ProgressActor<LoopActor.Command> implements MembershipListener {

    sealed interface Command extends LocalCommand {}

    private sealed interface OfProgram extends Command {
        @Nullable
        LoopCall call();
    }

    /** The program waits for its first state. */
    record Join(LoopCall call, MembershipRequest request) implements OfProgram {}

    /** The program is between steps, and waits for the state of the members that are furthest on. */
    record CatchUp(LoopCall call) implements OfProgram {}

    /** The program has entered {@code sum}, and brings its state if that was asked for. */
    record Begin(LoopCall call, Sum sum, @Nullable PackedState state) implements OfProgram {}

    /** The sums of the whole subtrees of some shards, which stay as they are until the call is answered. */
    record Contribute(LoopCall call, BitSet shards, List<View> parts) implements OfProgram {}

    /** This member leaves, after handing over what others are waiting for. */
    record Close(LoopCall call, @Nullable PackedState state) implements Command {}

    /** This member leaves at once. With a {@code failure}, it takes the loop with it. */
    record Quit(@Nullable LoopCall call, Failure why, ControlMessage.@Nullable LoopFailure failure)
            implements OfProgram {}

    private record Opened(JoinedWorld world) implements Command {}

    private record Retiring(Set<NodeId> members) implements Command {}

    private record Connected(
            Generation generation, @Nullable Failure failure) implements Command {}

    private record Reported(List<Position> positions) implements Outcome {}

    private record Summed(View total) implements Outcome {}

    private record Passed(View data) implements Outcome {}

    private record Failed(Failure why) implements Outcome {}

    /** How the call in progress has ended. */
    private sealed interface Outcome extends Command {}

    private record Left() implements Command {}

    private static final Logger LOG = LoggerFactory.getLogger(LoopActor.class);
    private static final AtomicLong STARTED = new AtomicLong();

    static final Failure CLOSED = Failure.of(Reason.CLOSED, "this member has left the loop");

    private final LoopHost host;
    private final String name;
    private final int shardCount;
    private final long stateBytes;

    /* The member's place in the loop. */
    private final AtomicLong step = new AtomicLong(-1);
    private Position.Activity activity = Position.Activity.WAITS;
    private BitSet shards = new BitSet();
    private @Nullable PackedState startState;
    private @Nullable PackedState offeredState;
    private @Nullable Sum sum;
    private @Nullable Sum lastSum;
    private @Nullable Contribute contribution;
    private @Nullable View lastTotal;
    private @Nullable View spareTotal;
    private @Nullable LoopCall call;

    private final Generations generations;
    private final Deque<Stage> agenda = new ArrayDeque<>();
    private boolean busy;
    private int teamSize = 1;

    private @Nullable LoopCall closing;

    /** Once it has begun to leave: what its calls fail with. */
    private volatile @Nullable Failure whyEnded;

    private final List<Runnable> untilLeft = new ArrayList<>();
    private boolean hasLeft;

    /** {@code startState} is what the member can start the loop from, if anything. */
    LoopActor(LoopHost host, String name, int shardCount, long stateBytes, @Nullable PackedState startState) {
        super(host.environment().progress());
        this.host = host;
        this.name = name;
        this.shardCount = shardCount;
        this.stateBytes = stateBytes;
        this.startState = startState;
        this.generations =
                new Generations(world -> host.memberships().accept(new MembershipCommand.Regroup(this, world)));
    }

    /** Under the lock. */
    void spawn() {
        host.environment().supervisor().tell(new WorldActor.Spawn("loop-" + STARTED.incrementAndGet(), this));
    }

    /** From any thread. */
    long step() {
        return step.get();
    }

    /** From any thread. */
    boolean hasEnded() {
        return whyEnded != null;
    }

    @Override
    public void onWorld(JoinedWorld world) {
        post(new Opened(world));
    }

    @Override
    public void onRetiring(Set<NodeId> members) {
        post(new Retiring(members));
    }

    /** From any thread: this member will leave soon. */
    void retire() {
        host.memberships().accept(new MembershipCommand.Retire(this));
    }

    @Override
    public void onEnded(Reason reason, String why) {
        post(new Quit(null, Failure.of(reason, why), null));
    }

    @Override
    protected void onCommand(Command command) {
        if (hasEnded()) {
            onCommandAfterEnd(command);
            return;
        }
        if (command instanceof Begin begin) {
            activity = Position.Activity.SUMS;
            sum = begin.sum;
            offeredState = begin.state;
            begin.call.answer(new LoopCall.Work(shards));
        } else if (command instanceof Contribute contribute) {
            call = contribute.call;
            contribution = contribute;
        } else if (command instanceof Join join) {
            call = join.call;
            host.memberships().accept(new MembershipCommand.Join(join.request, this));
        } else if (command instanceof CatchUp catchUp) {
            call = catchUp.call;
            activity = Position.Activity.WAITS;
        } else if (command instanceof Outcome outcome) {
            busy = false;
            onOutcome(outcome);
        } else if (command instanceof Opened opened) {
            generations.open(opened.world, (next, failure) -> tell(new Connected(next, failure)));
        } else if (command instanceof Connected connected) {
            generations.onConnected(connected.generation, connected.failure);
        } else if (command instanceof Retiring retiring) {
            generations.setRetiring(retiring.members);
        } else if (command instanceof Close close) {
            retire();
            failCall(CLOSED);
            closing = close.call;
            offeredState = close.state == null ? offeredState : close.state;
        } else if (command instanceof Quit quit) {
            end(quit.why, quit.failure);
            onCommandAfterEnd(quit);
        }
        if (!hasEnded()) {
            advance();
        }
    }

    @Override
    protected boolean isFinished() {
        return hasLeft;
    }

    @Override
    protected void onThrown(Throwable thrown) {
        if (!hasEnded()) {
            end(Failure.local("this member has left the loop, because Troupe threw", thrown), null);
        }
    }

    private Generation current() {
        return generations.current();
    }

    private void regroup() {
        agenda.clear();
        generations.replaceCurrent();
    }

    private void moveOn() {

        Generation next = generations.moveOn();
        agenda.clear();
        long startStep = startState == null ? -1 : startState.step();
        long[] own = new Position(step.get(), activity, sum, lastSum, startStep, shards).encode(shardCount);
        long[] all = new long[own.length * next.size()];
        next.allgather(own, all, whenEnded(() -> new Reported(Position.decode(all, shardCount))));
    }

    private void advance() {
        if (closing != null && (generations.hasNext() || !owesSomething())) {
            end(CLOSED, null);
            return;
        }
        // A call in progress still uses the parts and the totals, and may yet succeed. So the position is told only
        // after its end.
        if (generations.leaveForNext(agenda.peek(), busy) && !busy) {
            moveOn();
        }
        if (activity == Position.Activity.WAITS && agenda.peek() instanceof Stage.RunAlone) {
            regroup();
        }
        answerIfPossible();
        Stage stage = agenda.peek();
        if (busy || stage == null) {
            return;
        }
        if (stage instanceof Stage.Sums) {
            if (contribution != null) {
                View total = takeSpareTotal();
                current()
                        .run(
                                stage,
                                LoopCalls.sum(contribution.parts, total, sum().stateHash()),
                                whenEnded(() -> new Summed(total)));
            }
        } else {
            View data = dataOf(stage);
            if (data != null) {
                current().run(stage, LoopCalls.bcast(data), whenEnded(() -> new Passed(data)));
            }
        }
    }

    private boolean owesSomething() {
        Stage stage = agenda.peek();
        return stage != null && !(stage instanceof Stage.Sums) && isFirstOf(stage) && (busy || dataOf(stage) != null);
    }

    private boolean isFirstOf(Stage stage) {
        return stage.team().get(0) == current().rank();
    }

    /** What is to be passed on, or room for it. Null while the program has yet to bring its state. */
    private @Nullable View dataOf(Stage stage) {
        if (!(stage instanceof Stage.PassState pass)) {
            return isFirstOf(stage) ? lastTotal : takeSpareTotal();
        }
        if (!isFirstOf(stage)) {
            return host.environment().allocator().allocate(Element.BYTE, stateBytes);
        }
        PackedState state = pass.starts() ? startState : offeredState;
        return state != null && state.step() == pass.step() ? state.bytes() : null;
    }

    private View takeSpareTotal() {
        View spare = spareTotal;
        if (spare == null || spare.element() != sum().element() || spare.bytes() != sum().bytes()) {
            spare = host.environment().allocator().allocate(sum().element(), sum().bytes());
            spareTotal = spare;
        }
        return spare;
    }

    private Sum sum() {
        return Objects.requireNonNull(sum);
    }

    private Consumer<@Nullable Failure> whenEnded(Supplier<Outcome> success) {
        busy = true;
        return failure -> tell(failure == null ? success.get() : new Failed(failure));
    }

    private void onOutcome(Outcome outcome) {
        if (outcome instanceof Failed failed) {
            onFailed(failed.why);
            return;
        }
        if (outcome instanceof Reported reported) {
            Optional<String> difference = Position.difference(reported.positions, current()::nameOf);
            if (difference.isPresent()) {
                failLoop(Reason.MISMATCH, difference.get());
                return;
            }
            agenda.addAll(Agenda.of(reported.positions, shardCount, current().rank()));
            LOG.debug(
                    "In loop \"{}\" at step {}, member {} of {} has to {}",
                    name,
                    step,
                    current().rank(),
                    current().size(),
                    agenda);
        } else if (outcome instanceof Summed summed) {
            teamSize = agenda.element().team().size();
            agenda.removeIf(Stage.FinishStep.class::isInstance);
            onTotal(summed.total);
        } else if (outcome instanceof Passed passed) {
            onPassed(agenda.remove(), passed.data);
        }
        Optional<Stage.Sums> next = agenda.stream()
                .filter(Stage.Sums.class::isInstance)
                .map(Stage.Sums.class::cast)
                .findFirst();
        next.ifPresent(sums ->
                shards = sums.deal().hands().get(sums.team().indexOf(current().rank())));
    }

    private void onPassed(Stage stage, View data) {
        if (stage instanceof Stage.PassState pass && activity == Position.Activity.WAITS) {
            step.set(pass.step());
            lastTotal = null;
            lastSum = null;
            startState = null;
            activity = Position.Activity.OTHER;
            answer(new LoopCall.Restore(new PackedState(pass.step(), data)));
        } else if (stage instanceof Stage.PassTotal && !isFirstOf(stage)) {
            onTotal(data);
        }
        offeredState = null;
    }

    private void onTotal(View total) {
        spareTotal = lastTotal;
        lastTotal = total;
        lastSum = sum;
        sum = null;
        step.incrementAndGet();
        activity = Position.Activity.OTHER;
    }

    /** If the members' sums differ, the positions in the next world will show how. */
    private void onFailed(Failure why) {
        switch (why.reason()) {
            case TIMEOUT -> failLoop(why.reason(), why.text());
            case OTHER -> end(why, null);
            default -> regroup();
        }
    }

    private void failLoop(Reason reason, String text) {
        end(Failure.of(reason, text), new ControlMessage.LoopFailure(reason, text));
    }

    private void answerIfPossible() {
        Stage stage = agenda.peek();
        if (contribution != null && activity != Position.Activity.SUMS) {
            answer(new LoopCall.Total(
                    Objects.requireNonNull(lastTotal),
                    stage instanceof Stage.PassState,
                    stage instanceof Stage.RunAlone,
                    agenda.peekLast() instanceof Stage.RunSteps steps && isFirstOf(steps),
                    teamSize));
        } else if (contribution != null
                && stage instanceof Stage.Sums
                && !busy
                && !contribution.shards.equals(shards)) {
            answer(new LoopCall.Work(shards));
        } else if (activity == Position.Activity.WAITS && stage != null && !isFetchingState(stage)) {
            activity = Position.Activity.OTHER;
            answer(new LoopCall.Nothing());
        }
    }

    private boolean isFetchingState(Stage stage) {
        return stage instanceof Stage.PassState pass && (pass.starts() || !isFirstOf(stage));
    }

    private void answer(LoopCall.Answer answer) {
        if (call != null) {
            call.answer(answer);
        }
        call = null;
        contribution = null;
    }

    private void failCall(Failure why) {
        if (call != null) {
            call.fail(why);
        }
        call = null;
        contribution = null;
    }

    /** The program hears of the end only when the other members have, since its process may then exit. */
    private void end(Failure why, ControlMessage.@Nullable LoopFailure failure) {
        whyEnded = why;
        CompletableFuture<Void> drained = generations.leaveAll();
        if (closing != null) {
            // Others may still be finishing the last step with what this member has sent.
            host.environment()
                    .clock()
                    .schedule(host.environment().settings().leaveBehindAfter(), () -> drained.complete(null));
        } else {
            drained.complete(null);
        }
        CompletableFuture<Void> told = new CompletableFuture<>();
        var unused = drained.thenRun(() -> host.memberships().accept(new MembershipCommand.Leave(this, failure, told)));
        unused = told.thenRun(() -> post(new Left()));
        untilLeft.add(() -> failCall(why));
        Optional.ofNullable(closing).ifPresent(close -> untilLeft.add(() -> close.end(null)));
    }

    private void onCommandAfterEnd(Command command) {
        hasLeft |= command instanceof Left;
        if (command instanceof Opened opened) {
            new Generation(opened.world).discard("it has left the loop");
        } else if (command instanceof Close close) {
            untilLeft.add(() -> close.call.end(null));
        } else if (command instanceof OfProgram late) {
            Optional.ofNullable(late.call()).ifPresent(waiting -> untilLeft.add(() -> waiting.end(whyEnded)));
        }
        if (hasLeft) {
            untilLeft.forEach(Runnable::run);
            untilLeft.clear();
        }
    }
}
