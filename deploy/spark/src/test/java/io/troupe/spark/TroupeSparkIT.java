package io.troupe.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Op;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three tasks in one executor, with Spark's own Kryo in use. */
class TroupeSparkIT {
    record Point(int x) {}

    private static final JavaSparkContext SPARK = new JavaSparkContext(new SparkConf()
            .setMaster("local[3]")
            .setAppName("test")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .set("spark.troupe.objects.allow", "[\"" + Point.class.getName() + "\"]"));

    private static final CompletableFuture<Long> WAITING_TASK = new CompletableFuture<>();

    private final JavaRDD<Integer> numbers = SPARK.parallelize(List.of(1, 2, 3, 4, 5, 6), 3);

    @AfterEach
    void noWorldIsLeft() {
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("troupe-task-") || name.equals("troupe-linger")));
    }

    @AfterAll
    static void stop() {
        SPARK.close();
    }

    @Test
    void partitionsAreRanks() {
        JavaRDD<Double> shares = TroupeSpark.mapPartitions(numbers, (world, rows) -> {
            double[] mine = {0};
            rows.forEachRemaining(row -> mine[0] += row);
            double[] total = mine.clone();
            world.allreduce(total, Op.SUM);
            return List.of(mine[0] / total[0]).iterator();
        });

        assertThat(shares.collect()).containsExactly(3 / 21.0, 7 / 21.0, 11 / 21.0);
    }

    @Test
    void aLazyResultMayUseTheWorldAndObjects() {
        JavaRDD<Integer> last = TroupeSpark.mapPartitions(
                numbers,
                (world, rows) -> Stream.of(0, 1)
                        .map(time ->
                                world.objects().bcast(new Point(rows.next()), 2).x())
                        .iterator());

        assertThat(last.collect()).containsExactly(5, 6, 5, 6, 5, 6);
    }

    @Test
    void theJobsErrorIsThatOfTheTaskThatThrew() {
        JavaRDD<Integer> failing = TroupeSpark.mapPartitions(numbers, (world, rows) -> {
            if (world.rank() == 1) {
                throw new ArithmeticException("bad row");
            }
            return List.of(size(world)).iterator();
        });

        assertThatThrownBy(failing::collect).hasMessageContaining("bad row");
    }

    @Test
    void aRetriedStageGetsANewWorld() {
        JavaRDD<Integer> flaky = TroupeSpark.mapPartitions(numbers, (world, rows) -> {
            if (world.rank() == 0 && TaskContext.get().stageAttemptNumber() == 0) {
                throw new IllegalStateException("first attempt");
            }
            return List.of(size(world)).iterator();
        });

        assertThat(flaky.repartition(1).collect()).containsExactly(3, 3, 3);
    }

    @Test
    void aTaskThatIsKilledWithNoInterruptLeavesItsCall() {
        JavaFutureAction<List<Integer>> stuck = TroupeSpark.<Integer, Integer>mapPartitions(numbers, (world, rows) -> {
                    WAITING_TASK.complete(TaskContext.get().taskAttemptId());
                    return List.<Integer>of(world.objects().receive((world.rank() + 1) % 3, 0))
                            .iterator();
                })
                .collectAsync();

        SPARK.sc().killTaskAttempt(WAITING_TASK.join(), false, "no longer wanted");

        assertThatThrownBy(stuck::get).cause().hasMessageContaining("no longer wanted");
    }

    @Test
    void tooFewSlotsAreRefusedAtOnce() {
        assertThatThrownBy(() -> TroupeSpark.mapPartitions(numbers.repartition(4), (world, rows) -> rows))
                .hasMessageContaining("4 partitions must all run at once, but there are 3 task slots");
    }

    private static int size(Communicator world) {
        int[] ranks = {1};
        world.allreduce(ranks, Op.SUM);
        return ranks[0];
    }
}
