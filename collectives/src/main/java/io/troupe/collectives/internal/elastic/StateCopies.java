package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.internal.view.View;
import org.jspecify.annotations.Nullable;

/**
 * Finds the state <em>before a step</em>, for other members and for checkpoints: what it is at the program's last call of {@code
 * step()} before that step's sum, or else as the sum begins. Nobody can tell which call is the last, so each makes a copy while one
 * is wanted. No sum follows the last step, so the state at closing counts only if nothing suggests that it is half way.
 */
final class StateCopies {

    private final LoopState state;
    private boolean wantsCopy;
    private boolean watches;
    private @Nullable View copy;

    /* From the first call of step() since the last sum, if the state is being watched. */
    private boolean stepCalled;
    private long wholeHash;
    private long sliceHash;

    /** The program has been seen to change its state between {@code step()} and {@code sum}. */
    private boolean changesAfterStep;

    StateCopies(LoopState state) {
        this.state = state;
    }

    /**
     * A sum has ended.
     *
     * @param atNextSum whether a copy is wanted if the loop goes on
     * @param atClose whether one is wanted if it does not
     */
    void want(boolean atNextSum, boolean atClose) {
        wantsCopy = atNextSum;
        watches = atClose;
        stepCalled = false;
        copy = null;
    }

    void onStep(long step) {
        if (wantsCopy) {
            copy = state.copy(copy);
        }
        if (watches && !stepCalled) {
            stepCalled = true;
            wholeHash = state.hash();
            sliceHash = state.hashAt(step);
        }
    }

    /** Null if none is wanted. {@code hash} is {@link LoopState#hashAt} that step. */
    @Nullable
    Snapshot atSum(long step, long hash) {
        changesAfterStep |= stepCalled && hash != sliceHash;
        Snapshot taken = wantsCopy ? new Snapshot(step, copy == null ? state.copy(null) : copy) : null;
        want(false, false);
        return taken;
    }

    /** For a member that leaves in place of its next sum. */
    @Nullable
    Snapshot insteadOfSum(long step) {
        wantsCopy |= watches && (copy != null || !stepCalled || state.hash() == wholeHash);
        return atSum(step, sliceHash);
    }

    @Nullable
    Snapshot atClose(long step) {
        return stepCalled && !changesAfterStep && state.hash() == wholeHash
                ? new Snapshot(step, state.copy(copy))
                : null;
    }
}
