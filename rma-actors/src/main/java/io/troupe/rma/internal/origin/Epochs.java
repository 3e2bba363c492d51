package io.troupe.rma.internal.origin;

import java.util.BitSet;

/**
 * Which epochs this rank has open as an origin, and so which calls it may make. Each method throws {@link
 * IllegalStateException}, and changes nothing, if its call does not fit. Guarded by the {@link Origin}'s monitor.
 */
final class Epochs {
    private enum State {
        NONE("no epoch is open"),
        /** No operation has followed the fence, so it may have been the last of its kind. */
        AFTER_FENCE("only a fence epoch is open"),
        FENCE("operations since the last fence need another fence"),
        FENCING("a fence is in progress"),
        STARTED("an epoch opened by start has not been completed"),
        LOCKS("this rank holds or awaits locks"),
        LOCKING_ALL("lockAll is in progress"),
        ALL_LOCKED("an epoch opened by lockAll is open");

        final String text;

        State(String text) {
            this.text = text;
        }
    }

    private final String window;

    /** The started group, or the targets whose locks are held. */
    private final BitSet targets = new BitSet();

    private final BitSet awaited = new BitSet();
    private State state = State.NONE;

    Epochs(String window) {
        this.window = window;
    }

    void access(String call, int target) {
        switch (state) {
            case AFTER_FENCE -> state = State.FENCE;
            case FENCE, ALL_LOCKED -> {}
            case STARTED -> {
                if (!targets.get(target)) {
                    throw misplaced(call, "rank " + target + " is not in the started group " + targets);
                }
            }
            case LOCKS -> requireHeld(call, target);
            default -> throw misplaced(call, state.text + ", and rank " + target + " can be reached only in an epoch");
        }
    }

    void beginFence(String call) {
        if (state != State.FENCE) {
            requireIdle(call);
        }
        state = State.FENCING;
    }

    void endFence(boolean opensEpoch) {
        state = opensEpoch ? State.AFTER_FENCE : State.NONE;
    }

    void start(BitSet group) {
        requireIdle("start");
        targets.or(group);
        state = State.STARTED;
    }

    /** Returns the started group. */
    int[] complete() {
        require(State.STARTED, "complete", "start");
        int[] group = targets.stream().toArray();
        targets.clear();
        state = State.NONE;
        return group;
    }

    void beginLock(int target) {
        if (state != State.LOCKS) {
            requireIdle("lock");
        } else if (targets.get(target) || awaited.get(target)) {
            throw misplaced("lock", "this rank already holds or awaits the lock of rank " + target);
        }
        awaited.set(target);
        state = State.LOCKS;
    }

    void endLock(int target, boolean held) {
        awaited.clear(target);
        targets.set(target, held);
        if (targets.isEmpty() && awaited.isEmpty()) {
            state = State.NONE;
        }
    }

    void unlock(int target) {
        requireHeld("unlock", target);
        endLock(target, false);
    }

    void beginLockAll() {
        requireIdle("lockAll");
        state = State.LOCKING_ALL;
    }

    void endLockAll(boolean held) {
        state = held ? State.ALL_LOCKED : State.NONE;
    }

    void unlockAll() {
        require(State.ALL_LOCKED, "unlockAll", "lockAll");
        state = State.NONE;
    }

    /** Of one target, or of all for {@link Wait#NO_TARGET}. */
    void flush(String call, int target) {
        if (state == State.ALL_LOCKED) {
            return;
        }
        if (target == Wait.NO_TARGET) {
            require(State.LOCKS, call, "lock or lockAll");
        } else {
            requireHeld(call, target);
        }
    }

    private void requireHeld(String call, int target) {
        require(State.LOCKS, call, "locking rank " + target);
        if (!targets.get(target)) {
            throw misplaced(call, "this rank does not hold the lock of rank " + target + ", but of " + targets);
        }
    }

    private void require(State needed, String call, String opener) {
        if (state != needed) {
            throw misplaced(call, "it needs an epoch opened by " + opener + ", but " + state.text);
        }
    }

    private void requireIdle(String call) {
        if (state != State.NONE && state != State.AFTER_FENCE) {
            throw misplaced(call, state.text);
        }
    }

    IllegalStateException misplaced(String call, String why) {
        return new IllegalStateException(call + " on " + window + " is out of place: " + why);
    }
}
