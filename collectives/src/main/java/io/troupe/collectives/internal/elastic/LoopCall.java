package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A member's program waiting for the loop's actor, and what it is told. */
final class LoopCall extends Operation {

    sealed interface Answer {}

    /** The sums of these shards are wanted. */
    record Work(BitSet shards) implements Answer {}

    /**
     * The step is done.
     *
     * @param total the actor's, to be read before the next call
     * @param givesState whether other members are waiting for the state before the next step
     * @param isBehind whether the others have gone on, so that this member should catch up
     * @param members how many shared the step
     * @param saves whether it is this member's turn to keep the checkpoint
     */
    record Total(View total, boolean givesState, boolean isBehind, boolean saves, int members) implements Answer {}

    /** The member goes on from this state. */
    record Restore(PackedState state) implements Answer {}

    /** It goes on from its own, or has closed. */
    record Nothing() implements Answer {}

    private final Supplier<String> description;
    private final Consumer<Failure> onAbandoned;
    private Answer answer = new Nothing();

    /** {@code onAbandoned} must lead to the call's end. */
    LoopCall(Progress progress, Supplier<String> description, Consumer<Failure> onAbandoned) {
        super(progress);
        this.description = description;
        this.onAbandoned = onAbandoned;
    }

    /** Under the lock. */
    void answer(Answer value) {
        answer = value;
        complete(Status.EMPTY);
    }

    Answer await(Runnable start) {
        runBlocking(start);
        return answer;
    }

    @Override
    public void abandon(Failure why) {
        onAbandoned.accept(why);
    }

    @Override
    public String describe() {
        return description.get();
    }
}
