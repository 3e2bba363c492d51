package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Translates a communicator's collectives. Each method checks its arguments and returns the call, so that a refusal here
 * can be told from the core's. A null side is the one that an in-place form lacks.
 */
sealed interface Collectives<R> permits IntraCollectives, InterCollectives {
    Supplier<R> barrier();

    Supplier<R> bcast(Side data, int root);

    Supplier<R> gather(@Nullable Side send, Side receive, int root);

    Supplier<R> gatherv(@Nullable Side send, @Nullable Blocks receive, int root);

    Supplier<R> scatter(Side send, @Nullable Side receive, int root);

    Supplier<R> scatterv(@Nullable Blocks send, @Nullable Side receive, int root);

    Supplier<R> allGather(@Nullable Side send, Side receive);

    Supplier<R> allGatherv(@Nullable Side send, Blocks receive);

    Supplier<R> allToAll(Side send, Side receive);

    Supplier<R> allToAllv(Blocks send, Blocks receive);

    Supplier<R> reduce(Reduction reduction, int count, int root);

    Supplier<R> allReduce(Reduction reduction, int count);

    Supplier<R> reduceScatter(Reduction reduction, int[] counts);

    Supplier<R> reduceScatterBlock(Reduction reduction, int count);

    Supplier<R> scan(Reduction reduction, int count);

    Supplier<R> exScan(Reduction reduction, int count);

    Supplier<R> neighborAllGather(Side send, Blocks receive);

    Supplier<R> neighborAllToAll(Blocks send, Blocks receive);

    /** A side that this rank needs, and that the short form which it called may lack. */
    static <T> T needed(@Nullable T side) {
        if (side == null) {
            throw ErrorClass.ARG.because("this rank must call the form that has both its sides");
        }
        return side;
    }
}
