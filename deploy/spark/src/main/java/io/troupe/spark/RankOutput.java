package io.troupe.spark;

import io.troupe.runtime.TroupeException;
import java.util.Iterator;
import java.util.Objects;

/** A rank's result, which closes its world at its end. */
final class RankOutput<R> implements Iterator<R> {
    private interface Step<V, E extends Exception> {
        V run() throws E;
    }

    private final TaskWorld world;
    private final Iterator<R> results;

    private RankOutput(TaskWorld world, Iterator<R> results) {
        this.world = world;
        this.results = results;
    }

    static <T, R> Iterator<R> of(TaskWorld world, TroupeSpark.RankFunction<T, R> function, Iterator<T> rows)
            throws Exception {
        Iterator<R> results = run(world, () -> function.call(world.communicator(), rows));
        return new RankOutput<>(
                world,
                Objects.requireNonNull(results, "the function returned null; return an empty iterator for no rows"));
    }

    @Override
    public boolean hasNext() {
        boolean more = run(world, results::hasNext);
        if (!more) {
            world.close();
        }
        return more;
    }

    @Override
    public R next() {
        return run(world, results::next);
    }

    private static <V, E extends Exception> V run(TaskWorld world, Step<V, E> step) throws E {
        try {
            return step.run();
        } catch (TroupeException failure) {
            world.yieldToCauseOf(failure);
            throw failure;
        }
    }
}
