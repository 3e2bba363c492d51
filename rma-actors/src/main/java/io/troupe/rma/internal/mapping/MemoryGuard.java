package io.troupe.rma.internal.mapping;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntPredicate;

/**
 * Words in a shared mapping that let one rank at a time apply operations to a window's memory. An origin never waits long
 * for the guard: it sends its operation to the owner instead. The owner may have to wait, so origins give way to it, and
 * it takes the guard from a rank that has died with it.
 */
public final class MemoryGuard {
    public static final int NOBODY = -1;

    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    // The holder's rank plus one; whether the owner is waiting; and for each rank whether it is barred.
    private static final int HOLDER = 0;
    private static final int OWNER_WAITS = 4;
    private static final int BARRED = 128;

    // The spins take about as long as a holder needs for a piece. The yields are for one that has lost its core.
    private static final int SPINS = 1000;
    private static final int YIELDS = 8;

    private final ByteBuffer words;
    private final int self;

    MemoryGuard(ByteBuffer words, int self) {
        this.words = words;
        this.self = self;
    }

    static int bytesFor(int ranks) {
        return BARRED + Integer.BYTES * ranks;
    }

    /** For an origin. Returns whether it now holds the guard. */
    public boolean tryEnter() {
        if (!take(true)) {
            return false;
        }
        boolean barred = read(BARRED + Integer.BYTES * self) != 0;
        if (barred) {
            leave();
        }
        return !barred;
    }

    /** For the owner. Returns whether it now holds the guard. If not, origins stay away until it has come back and does. */
    public boolean tryEnterAsOwner(IntPredicate isGone) {
        if (WORD.compareAndSet(words, HOLDER, 0, self + 1)) {
            WORD.setRelease(words, OWNER_WAITS, 0);
            return true;
        }
        WORD.setVolatile(words, OWNER_WAITS, 1);
        int holder = holder();
        if (holder != NOBODY && isGone.test(holder)) {
            bar(holder);
            release(holder);
        }
        boolean taken = take(false);
        if (taken) {
            WORD.setRelease(words, OWNER_WAITS, 0);
        }
        return taken;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core.
    private boolean take(boolean givesWay) {
        for (int tries = 0; tries < SPINS + YIELDS; tries++) {
            if (read(HOLDER) == 0
                    && !(givesWay && read(OWNER_WAITS) != 0)
                    && WORD.compareAndSet(words, HOLDER, 0, self + 1)) {
                return true;
            } else if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
        return false;
    }

    /** It does nothing if the owner has taken this rank for dead, and the guard from it. */
    public void leave() {
        release(self);
    }

    private void release(int holder) {
        boolean unused = WORD.compareAndSet(words, HOLDER, holder + 1, 0);
    }

    /** A rank that is taken for dead may still be running. From now on it cannot enter. */
    public void bar(int rank) {
        WORD.setVolatile(words, BARRED + Integer.BYTES * rank, 1);
    }

    public int holder() {
        return read(HOLDER) - 1;
    }

    private int read(int word) {
        return (int) WORD.getVolatile(words, word);
    }
}
