package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Region;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Step;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Signature;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.CollectiveCall;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Multicast;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One execution of a schedule. Its actor issues steps until one must wait, and is sent the run again when that wait ends. */
public class ScheduleRun extends CollectiveCall {
    private static final Step[] UNPLANNED = {};
    private static final ReducingSink[] NO_SINKS = {};

    /** A shorter block is quicker to write again. */
    private static final long LEAST_MULTICAST_BYTES = 1024;

    private Arguments call;
    private @Nullable ScheduleEngine engine;
    private Step[] steps = UNPLANNED;
    private Region scratch = Region.EMPTY;
    private int nextStep;

    // Kept for when the call is made again.
    private ScheduleEngine.@Nullable Plan plan;
    private @Nullable ReducingSink[] sinks = NO_SINKS;

    /** Set while the latest send's block has more ranks to go to. */
    private @Nullable Multicast multicast;

    public ScheduleRun(Channel channel, Arguments call) {
        super(channel, call.signature());
        this.call = call;
    }

    public final void startOn(ScheduleEngine ofActor) {
        engine = ofActor;
        start();
    }

    @Override
    protected void onEntered() {
        run(call);
    }

    /** Only a call that is this one schedule can be made again. */
    @Override
    protected final boolean resetRun() {
        forgetRun();
        if (sinks.length == 0) {
            sinks = new ReducingSink[steps.length];
        }
        return getClass() == ScheduleRun.class;
    }

    protected void onScheduleDone() {
        finish(true);
    }

    @Override
    protected boolean synchronizes() {
        return call.kind().synchronizes();
    }

    /** A barrier is often left standing, to learn when all ranks have come to some point. */
    @Override
    public final boolean isDueFromStart() {
        return Signatures.kindOf(signature()) != Kind.BARRIER;
    }

    @SuppressWarnings("ReferenceEquality") // A call that is made again has the same ones.
    protected final void run(Arguments arguments) {
        nextStep = 0;
        try {
            if (plan == null || call != arguments) {
                call = arguments;
                plan = engine().plan(call.shape());
            }
            scratch = engine().borrowScratch(call.element(), plan.scratchBytes);
            steps = plan.steps;
        } catch (RuntimeException | OutOfMemoryError e) {
            abandon(Failure.local("it could not be prepared", e));
        }
        advance();
    }

    /** Runs these steps, which need no scratch space, in place of the schedule that suits the arguments. */
    final void run(Arguments arguments, List<Step> given) {
        call = arguments;
        plan = null;
        nextStep = 0;
        steps = given.toArray(Step[]::new);
        advance();
    }

    private ScheduleEngine engine() {
        return Objects.requireNonNull(engine);
    }

    @Override
    protected final void onAwaited() {
        if (nextStep == steps.length) {
            endSchedule();
        } else {
            engine().resume(this);
        }
    }

    /** Issues steps until one has to wait. */
    public final void advance() {
        if (call.runsUserCode() && !progress().mayRunUserCode()) {
            progress().defer(() -> engine().resume(this));
            return;
        }
        while (!isDone() && nextStep < steps.length) {
            Step step = steps[nextStep++];
            if (!(step instanceof Step.Await await)) {
                issue(step);
            } else if (!awaitAllBut(await.exceptLatest())) {
                return;
            }
        }
        if (!isDone()) {
            endSchedule();
        }
    }

    private void endSchedule() {
        returnScratch();
        onScheduleDone();
    }

    private void issue(Step step) {
        if (step instanceof Step.Send send) {
            issue(send);
        } else if (step instanceof Step.Receive receive) {
            Block into = receive.into();
            receive(receive.peer(), elementOf(into), regionOf(into), into.offset(), into.bytes());
        } else if (step instanceof Step.ReceiveReduce fused) {
            issue(fused);
        } else if (step instanceof Step.Copy copy) {
            issue(copy);
        } else {
            issue((Step.Reduce) step);
        }
    }

    private void issue(Step.Send step) {
        Block from = step.from();
        boolean again = from.bytes() > LEAST_MULTICAST_BYTES && isSentNext(from);
        Multicast shared = multicast == null && again ? multicast() : multicast;
        multicast = again ? shared : null;
        send(step.peer(), elementOf(from), regionOf(from), from.offset(), from.bytes(), shared);
    }

    /** Whether the next send is of the same block, with nothing but receives before it. */
    private boolean isSentNext(Block block) {
        int next = nextStep;
        while (next < steps.length
                && (steps[next] instanceof Step.Receive || steps[next] instanceof Step.ReceiveReduce)) {
            next++;
        }
        return next < steps.length
                && steps[next] instanceof Step.Send send
                && send.from().equals(block);
    }

    private void issue(Step.ReceiveReduce step) {
        int index = nextStep - 1;
        ReducingSink sink = index < sinks.length ? sinks[index] : null;
        if (sink == null) {
            sink = new ReducingSink(this, step, call.shape().unit());
            if (index < sinks.length) {
                sinks[index] = sink;
            }
        }
        receive(step.peer(), signature().element(), sink, 0, step.into().bytes());
    }

    private void issue(Step.Copy step) {
        Block from = step.from();
        try {
            regionOf(step.into()).write(step.into().offset(), regionOf(from).view(), from.offset(), from.bytes());
        } catch (RuntimeException | Error e) {
            abandon(Failure.local("its data could not be copied", e));
        }
    }

    private void issue(Step.Reduce step) {
        combine(
                regionOf(step.left()).view(),
                step.left().offset(),
                regionOf(step.right()).view(),
                step.right().offset(),
                regionOf(step.into()).view(),
                step.into().offset(),
                step.into().bytes());
    }

    /** Whatever the op throws fails the call, and never reaches the actor or the link. */
    final void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        if (bytes == 0 || isDone()) {
            return;
        }
        try {
            Objects.requireNonNull(call.reducer()).combine(left, leftAt, right, rightAt, into, intoAt, bytes);
        } catch (Throwable thrown) {
            abandon(new Failure(Reason.OP_FAILED, Failure.NO_PEER, "the op threw " + thrown, thrown));
        }
    }

    Region regionOf(Block block) {
        return switch (block.space()) {
            case INPUT -> call.input();
            case OUTPUT -> call.output();
            case SCRATCH -> scratch;
        };
    }

    private int elementOf(Block block) {
        if (!call.kind().isPairwise()) {
            return signature().element();
        }
        Region region = regionOf(block);
        return block.bytes() == 0 || region == scratch
                ? Signature.ANY_ELEMENT
                : Signatures.code(region.elementAt(block.offset()));
    }

    @Override
    protected final void onLeft() {
        returnScratch();
    }

    private void returnScratch() {
        if (scratch != Region.EMPTY) {
            engine().returnScratch(scratch);
            scratch = Region.EMPTY;
        }
    }
}
