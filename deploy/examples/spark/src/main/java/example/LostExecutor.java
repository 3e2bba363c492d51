package example;

import io.troupe.datatypes.Op;
import io.troupe.spark.TroupeSpark;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** On two executors of one core: times the forming of worlds, then kills an executor in the middle of a stage. */
public final class LostExecutor {
    private static final int STEPS = 100;

    record Executor(long pid) {}

    private LostExecutor() {}

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaRDD<Integer> two = spark.parallelize(List.of(0, 1), 2);
            for (int stage = 1; stage <= 3; stage++) {
                System.out.printf("stage %d got its world in %.3f s%n", stage, secondsToConnect(two));
            }
            Set<Long> before = new HashSet<>(processes(two, false));
            Set<Long> after = new HashSet<>(processes(two, true));
            long kept = after.stream().filter(before::contains).count();
            System.out.println(
                    "the stage ran again on " + kept + " old and " + (after.size() - kept) + " new executor");
        }
    }

    /** From a task's start to its function's, on the rank that waited longest. */
    private static double secondsToConnect(JavaRDD<Integer> two) {
        JavaRDD<Long> started =
                two.mapPartitions(rows -> List.of(System.nanoTime()).iterator());
        return TroupeSpark.mapPartitions(
                        started,
                        (world, start) -> List.of((System.nanoTime() - start.next()) / 1e9)
                                .iterator())
                .reduce(Math::max);
    }

    /** The process of each rank, as the ranks tell each other with a class of this job's jar. */
    private static List<Long> processes(JavaRDD<Integer> two, boolean killOne) {
        JavaRDD<Long> processes = TroupeSpark.mapPartitions(two, (world, rows) -> {
            Executor self = new Executor(ProcessHandle.current().pid());
            boolean doomed = killOne && world.rank() == 0 && TaskContext.get().stageAttemptNumber() == 0;
            for (int step = 0; step < STEPS; step++) {
                if (doomed && step == STEPS / 2) {
                    new ProcessBuilder("sh", "-c", "kill -9 " + self.pid())
                            .start()
                            .waitFor();
                }
                world.allreduce(new double[100_000], Op.SUM);
            }
            return world.objects().allow(Executor.class).allgather(self).stream()
                    .map(Executor::pid)
                    .iterator();
        });
        // Spark retries a barrier stage only if a shuffle follows it.
        return processes.repartition(1).collect();
    }
}
