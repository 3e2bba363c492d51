package io.troupe.spark;

import io.troupe.collectives.Communicator;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.api.java.JavaRDD;

/** Runs the partitions of an RDD as the ranks of a world. */
public final class TroupeSpark {
    /** What one rank does with its partition. */
    @FunctionalInterface
    public interface RankFunction<T, R> extends Serializable {
        /**
         * Returns the partition's result.
         *
         * @param world in which this rank is the partition's index. It is closed for you, when the result has been read
         *     to its end or the task ends, so a lazy result may use it.
         */
        Iterator<R> call(Communicator world, Iterator<T> rows) throws Exception;
    }

    private TroupeSpark() {}

    /**
     * Applies the function to all partitions at once, in a barrier stage. Each attempt of the stage has a new world, and
     * if one task fails or is killed, the others' calls fail. Spark's settings named {@code spark.troupe.*} become
     * Troupe's {@code troupe.*}.
     *
     * <p>Spark's rules for barrier stages apply: the stage must run all its partitions, and is retried only if a shuffle
     * follows it.
     *
     * @throws IllegalStateException if there are fewer task slots than partitions. On a cluster it first waits for more
     *     executors, for {@code spark.scheduler.maxRegisteredResourcesWaitingTime}.
     */
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> rdd, RankFunction<T, R> function) {
        Objects.requireNonNull(function, "function");
        SlotCheck.require(rdd);
        SparkSettings settings = SparkSettings.of(rdd.context().getConf());
        return ScalaBridge.inBarrierStage(rdd)
                .mapPartitions(
                        rows -> RankOutput.of(TaskWorld.connect(BarrierTaskContext.get(), settings), function, rows));
    }
}
