package io.troupe.spark;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.resource.ResourceProfile;

/** Checks that all of a stage's tasks can run at once. Spark would try for ten minutes before it said that they cannot. */
final class SlotCheck {
    private static final String PATIENCE = "spark.scheduler.maxRegisteredResourcesWaitingTime";
    private static final long POLL_MILLIS = 100;

    private SlotCheck() {}

    static void require(JavaRDD<?> rdd) {
        SparkContext spark = rdd.context();
        if (!spark.isLocal() && spark.getConf().getBoolean("spark.dynamicAllocation.enabled", false)) {
            throw new IllegalStateException(
                    "Spark runs no barrier stage with spark.dynamicAllocation.enabled; turn it off");
        }
        int ranks = rdd.getNumPartitions();
        ResourceProfile profile = Objects.requireNonNullElseGet(
                rdd.getResourceProfile(), () -> spark.resourceProfileManager().defaultResourceProfile());
        long patienceMillis = spark.isLocal() ? 0 : spark.getConf().getTimeAsMs(PATIENCE, "30s");
        long start = System.nanoTime();
        for (int slots = spark.maxNumConcurrentTasks(profile);
                slots < ranks;
                slots = spark.maxNumConcurrentTasks(profile)) {
            if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) >= patienceMillis || !pause()) {
                throw new IllegalStateException(
                        "the RDD's " + ranks + " partitions must all run at once, but there are " + slots
                                + " task slots; repartition it, or add cores"
                                + (spark.isLocal() ? "" : ". If executors are still starting, raise " + PATIENCE));
            }
        }
    }

    private static boolean pause() {
        try {
            Thread.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
