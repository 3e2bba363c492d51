package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Call;
import io.troupe.collectives.internal.call.Region;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Step;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Signature;
import io.troupe.runtime.internal.channel.Turn;
import io.troupe.runtime.internal.request.Failure;
import java.util.Objects;

/** One execution of a schedule. Its actor issues a round's steps, and is sent the run again when they are done. */
final class Run extends Turn implements ScheduleActor.Command {
    private static final Step[][] UNPLANNED = {};

    private final Engine engine;
    private final Call call;
    private Step[][] rounds = UNPLANNED;
    private Region scratch = Region.EMPTY;
    private int nextRound;

    Run(Engine engine, Call call) {
        super(engine.channel(), call.signature());
        this.engine = engine;
        this.call = call;
    }

    @Override
    protected void entered() {
        try {
            Plans.Plan plan = engine.plans().plan(call.shape());
            scratch = engine.plans().borrowScratch(call.element(), plan.scratchBytes);
            rounds = plan.rounds;
        } catch (RuntimeException | OutOfMemoryError e) {
            abandon(new Failure(Reason.OTHER, -1, "it could not be prepared: " + e, e));
        }
        advance();
    }

    @Override
    protected void batchDone() {
        if (nextRound == rounds.length) {
            finish(!call.kind().creates());
        } else {
            engine.tell(this);
        }
    }

    void advance() {
        if (call.runsUserCode() && !progress().mayRunUserCode()) {
            progress().defer(() -> engine.tell(this));
            return;
        }
        try {
            while (!isDone() && nextRound < rounds.length) {
                Step[] round = rounds[nextRound++];
                for (int i = 0; i < round.length && !isDone(); i++) {
                    issue(round[i]);
                }
                if (!endBatch()) {
                    return;
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            abandon(new Failure(Reason.OTHER, -1, "a step threw " + e, e));
        }
        if (!isDone()) {
            finish(!call.kind().creates());
        }
    }

    private void issue(Step step) {
        if (step instanceof Step.Send send) {
            Block from = send.from();
            send(send.peer(), elementOf(from), regionOf(from), from.offset(), from.bytes());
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

    private void issue(Step.ReceiveReduce step) {
        Block local = step.local();
        Block into = step.into();
        ReducingSink sink = new ReducingSink(
                this,
                call.shape().unit(),
                step.incomingIsLeft(),
                regionOf(local).view(),
                local.offset(),
                regionOf(into).view(),
                into.offset());
        receive(step.peer(), signature().element(), sink, 0, into.bytes());
    }

    private void issue(Step.Copy step) {
        Block from = step.from();
        if (from.bytes() > 0) {
            regionOf(from)
                    .copyTo(from.offset(), regionOf(step.into()), step.into().offset(), from.bytes());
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
    void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        if (bytes == 0 || isDone()) {
            return;
        }
        try {
            Objects.requireNonNull(call.reducer()).combine(left, leftAt, right, rightAt, into, intoAt, bytes);
        } catch (Throwable thrown) {
            abandon(new Failure(Reason.OP_FAILED, -1, "the op threw " + thrown, thrown));
        }
    }

    private Region regionOf(Block block) {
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
    protected void left() {
        engine.plans().returnScratch(scratch);
        scratch = Region.EMPTY;
    }
}
