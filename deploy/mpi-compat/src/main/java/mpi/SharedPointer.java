package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.rma.LockType;
import io.troupe.rma.Window;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** A file's shared pointer, in etypes. It is a window of one long on rank 0, whose lock also makes accesses atomic. */
final class SharedPointer {
    private static final int HOME = 0;

    private final Communicator ranks;
    private final Window window;

    SharedPointer(Communicator ranks, long start) {
        this.ranks = ranks;
        this.window = Window.create(ranks, Data.of(new long[] {start}));
    }

    /** A window's locks belong to the rank, so its threads take turns. */
    synchronized <T> T exclusively(Supplier<T> work) {
        window.lock(HOME, LockType.EXCLUSIVE);
        try {
            return work.get();
        } finally {
            window.unlock(HOME);
        }
    }

    long position() {
        return advance(0);
    }

    /** Returns where it was. */
    long advance(long steps) {
        return exclusively(() -> window.fetchAndAdd(HOME, 0, steps));
    }

    /** Collective: advances by all ranks' steps, and returns where this rank's begin in rank order. */
    long advanceInOrder(long steps) {
        long[] all = new long[ranks.size()];
        ranks.allgather(Data.of(new long[] {steps}), Data.of(all));
        long[] start = {ranks.rank() == HOME ? advance(Arrays.stream(all).sum()) : 0};
        ranks.bcast(start, HOME);
        return start[0] + Arrays.stream(all, 0, ranks.rank()).sum();
    }

    /** Collective: moves to where a function of its position says. If that throws, it stays. */
    void move(LongUnaryOperator to) {
        ranks.barrier();
        long[] old = {ranks.rank() == HOME ? position() : 0};
        ranks.bcast(old, HOME);
        try {
            long steps = to.applyAsLong(old[0]) - old[0];
            if (ranks.rank() == HOME) {
                advance(steps);
            }
        } finally {
            ranks.barrier();
        }
    }

    /** Collective, and returns only once all ranks have called it. */
    void free() {
        window.free();
    }
}
