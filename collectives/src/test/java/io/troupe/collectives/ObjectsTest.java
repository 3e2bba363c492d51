package io.troupe.collectives;

import static io.troupe.collectives.Communicator.ANY_SOURCE;
import static io.troupe.collectives.Communicator.ANY_TAG;
import static io.troupe.collectives.Communicator.NO_RANK;
import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException.Reason;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectsTest {
    record Point(int x, int y) {}

    record Label(String text, Point at) {}

    private static final String LARGE = "-".repeat(2000);

    /** Each sends rank 1's value to rank 0, among others. */
    private static final List<BiConsumer<ObjectOperations, Object>> COLLECTIVES_OF_THREE = List.of(
            (objects, value) -> objects.bcast(value, 1),
            (objects, value) -> objects.gather(value, 0),
            ObjectOperations::allgather,
            (objects, value) -> objects.scatter(Collections.nCopies(3, value), 1),
            (objects, value) -> objects.alltoall(Collections.nCopies(3, value)),
            (objects, value) -> objects.reduce(value, (a, b) -> a, 0),
            (objects, value) -> objects.allreduce(value, (a, b) -> a));

    private static <T> List<T> each(int ranks, IntFunction<T> value) {
        return IntStream.range(0, ranks).mapToObj(value).toList();
    }

    @Test
    void theManualsExample() {
        SharedCluster.run(3, world -> {
            ObjectOperations objects = world.objects().allow(Point.class);
            Map<String, Point> places = objects.bcast(world.rank() == 0 ? Map.of("home", new Point(1, 2)) : null, 0);
            List<Point> corners = objects.allgather(new Point(world.rank(), 0));
            String path = objects.allreduce("r" + world.rank(), (left, right) -> left + "/" + right);

            assertThat(places).containsExactly(Map.entry("home", new Point(1, 2)));
            assertThat(corners).isEqualTo(each(3, rank -> new Point(rank, 0)));
            assertThat(path).isEqualTo("r0/r1/r2");
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void everyCollectiveAtEveryRoot(int ranks) {
        IntFunction<String> value = rank -> rank == 1 ? null : "é".repeat(rank * 30_000);
        String folded = each(ranks, String::valueOf).stream()
                .reduce(ObjectsTest::bracket)
                .orElseThrow();
        SharedCluster.run(ranks, world -> {
            ObjectOperations objects = world.objects();
            int rank = world.rank();
            for (int root = 0; root < ranks; root++) {
                assertThat(objects.bcast(value.apply(rank), root)).isEqualTo(value.apply(root));
                assertThat(objects.gather(value.apply(rank), root)).isEqualTo(each(rank == root ? ranks : 0, value));
                assertThat(objects.scatter(rank == root ? each(ranks, value) : null, root))
                        .isEqualTo(value.apply(rank));
                assertThat(objects.reduce("" + rank, ObjectsTest::bracket, root))
                        .isEqualTo(rank == root ? folded : null);
            }
            assertThat(objects.allgather(value.apply(rank))).isEqualTo(each(ranks, value));
            assertThat(objects.alltoall(each(ranks, to -> rank + ">" + to)))
                    .isEqualTo(each(ranks, from -> from + ">" + rank));
            assertThat(objects.allreduce("" + rank, ObjectsTest::bracket)).isEqualTo(folded);
        });
    }

    private static String bracket(String left, String right) {
        return "(" + left + " " + right + ")";
    }

    @Test
    void aMergeMayChangeItsOperandsWithoutTouchingTheCallers() {
        SharedCluster.run(3, world -> {
            int[] own = {1};
            int[] sum = world.objects().allreduce(own, (left, right) -> {
                left[0] += right[0];
                return left;
            });
            assertThat(sum).containsExactly(3);
            assertThat(own).containsExactly(1);
        });
    }

    @Test
    void classesAreAllowedInAnyOrderAndForTheWholeWorld() {
        SharedCluster.run(2, world -> {
            try (Communicator copy = world.dup()) {
                world.objects().allow(world.rank() == 0 ? Point.class : Label.class);
                world.objects().allow(world.rank() == 0 ? Label.class : Point.class);
                assertThat(copy.objects().allgather(new Label("a", new Point(world.rank(), 7))))
                        .isEqualTo(each(2, rank -> new Label("a", new Point(rank, 7))));
            }
        });
    }

    @Test
    void anObjectThatOneRankCannotSendFailsThatCallOnAll() {
        SharedCluster.run(3, world -> {
            for (int round = 0; round < 10; round++) {
                for (BiConsumer<ObjectOperations, Object> call : COLLECTIVES_OF_THREE) {
                    if (world.rank() == 1) {
                        assertThatIllegalArgumentException()
                                .isThrownBy(() -> call.accept(world.objects(), new Point(0, 0)))
                                .withMessageContaining("ObjectsTest$Point is not allowed");
                    } else {
                        assertFails(Reason.PEER_FAILED, () -> call.accept(world.objects(), "fine"))
                                .hasMessageContainingAll("objects().", "rank 1", "ObjectsTest$Point");
                    }
                    assertStillUsable(world);
                }
            }
        });
    }

    @Test
    void anObjectThatOneRankCannotReceiveFailsThatCallOnAll() {
        SharedCluster.run(3, world -> {
            ObjectOperations objects =
                    world.rank() == 0 ? world.objects() : world.objects().allow(Point.class);
            Object value = world.rank() == 1 ? new Point(0, 0) : "fine";
            for (int round = 0; round < 10; round++) {
                for (BiConsumer<ObjectOperations, Object> call : COLLECTIVES_OF_THREE) {
                    assertFails(
                                    world.rank() == 0 ? Reason.OTHER : Reason.PEER_FAILED,
                                    () -> call.accept(objects, value))
                            .hasMessageContainingAll("from rank 1", "ObjectsTest$Point is not allowed");
                    assertStillUsable(world);
                }
            }
        });
    }

    @Test
    void everyRankMayRefuseAtOnce() {
        SharedCluster.run(3, world -> {
            for (int round = 0; round < 20; round++) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> world.objects().bcast("x", 3));
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> world.objects().alltoall(List.of("one")))
                        .withMessageContaining("each of 3 ranks, but got 1");
                assertStillUsable(world);
            }
        });
    }

    @Test
    void aMergeOfSmallObjectsThatThrowsFailsWhereItRan() {
        SharedCluster.run(4, world -> {
            if (world.rank() == 0) {
                assertFails(Reason.OP_FAILED, () -> world.objects().reduce(0, (a, b) -> a / b, 0))
                        .hasMessageContaining("by zero");
            } else {
                assertThat(world.objects().reduce(0, (a, b) -> a / b, 0)).isNull();
            }
            assertFails(Reason.OP_FAILED, () -> world.objects().allreduce(0, (a, b) -> a / b))
                    .hasMessageContaining("by zero");
            assertStillUsable(world);
        });
    }

    @Test
    void aMergeOfLargeObjectsThatThrowsFailsThatCallOnAll() {
        SharedCluster.run(4, world -> {
            BinaryOperator<String> merge = (a, b) -> world.rank() == 2 ? a.substring(-1) : a;
            Reason reason = world.rank() == 2 ? Reason.OP_FAILED : Reason.PEER_FAILED;
            assertFails(reason, () -> world.objects().reduce(LARGE, merge, 0)).hasMessageContaining("IndexOutOfBounds");
            assertFails(reason, () -> world.objects().allreduce(LARGE, merge)).hasMessageContaining("IndexOutOfBounds");
            assertStillUsable(world);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 8})
    void largeObjectsMergeInRankOrderAndOnSeveralRanks(int ranks) {
        String all = String.join("", each(ranks, rank -> rank + LARGE));
        SharedCluster.run(ranks, world -> {
            String own = world.rank() + LARGE;
            for (int root = 0; root < ranks; root++) {
                assertThat(world.objects().reduce(own, String::concat, root))
                        .isEqualTo(world.rank() == root ? all : null);
            }
            int[] merges = {0};
            String merged = world.objects().allreduce(own, (left, right) -> {
                merges[0]++;
                return left + right;
            });
            assertThat(merged).isEqualTo(all);
            assertThat(merges[0]).isLessThanOrEqualTo(3);
            world.allreduce(merges, Op.SUM);
            assertThat(merges).containsExactly(ranks - 1);
        });
    }

    @Test
    void objectsOnEitherSideOfASlotsSizeArriveTogether() {
        SharedCluster.run(3, world -> {
            for (int length = 995; length < 1015; length++) {
                String longest = "x".repeat(length);
                IntFunction<List<String>> sentBy =
                        from -> each(3, to -> from == 1 && to == 2 ? longest : from + ">" + to);
                assertThat(world.objects().alltoall(sentBy.apply(world.rank())))
                        .isEqualTo(each(3, from -> sentBy.apply(from).get(world.rank())));
                assertThat(world.objects().scatter(sentBy.apply(1), 1))
                        .isEqualTo(sentBy.apply(1).get(world.rank()));
            }
        });
    }

    @Test
    void aSmallCallNeedsNothingOfARankAfterItsFirstMessage() {
        SharedCluster.run(2, world -> {
            String merged = world.objects().allreduce("r" + world.rank(), (left, right) -> {
                if (world.rank() == 0) {
                    // Rank 1 could not have returned if its call needed anything more of this one.
                    world.receive(Data.EMPTY, 1, 0);
                }
                return left + right;
            });
            if (world.rank() == 1) {
                world.send(Data.EMPTY, 0, 0);
            }
            assertThat(merged).isEqualTo("r0r1");
        });
    }

    @Test
    void aMergeRunsOnTheCallersThreadAndMayCommunicate() {
        SharedCluster.run(2, world -> {
            Thread caller = Thread.currentThread();
            world.objects().send(" and ", 1 - world.rank(), 0);
            String merged = world.objects().allreduce("r" + world.rank(), (left, right) -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                return left + world.objects().<String>receive(1 - world.rank(), 0) + right;
            });
            assertThat(merged).isEqualTo("r0 and r1");
        });
    }

    @Test
    void ranksInDifferentCallsAreToldOfBoth() {
        SharedCluster.run(3, world -> {
            assertFails(Reason.MISMATCH, () -> world.objects().bcast("x", world.rank() == 2 ? 1 : 0))
                    .hasMessageContainingAll("objects().bcast(root 0)", "objects().bcast(root 1)");
            assertStillUsable(world);
        });
    }

    @Test
    void messagesKeepTheirOrderAndOneThatFailsTakesItsPlace() {
        SharedCluster.run(2, world -> {
            ObjectOperations objects = world.objects();
            if (world.rank() == 0) {
                objects.send(new long[100_000], 1, 5);
                assertThatIllegalArgumentException().isThrownBy(() -> objects.send(new Point(0, 0), 1, 5));
                world.send(Data.of(new byte[] {1, 2}), 1, 5);
                world.send(Data.of(new byte[(64 << 20) + 1]), 1, 5);
                objects.send("last", 1, 6);
                return;
            }
            assertThat(objects.<long[]>receive(0, 5)).hasSize(100_000);
            assertFails(Reason.PEER_FAILED, () -> objects.receive(0, 5)).hasMessageContaining("ObjectsTest$Point");
            assertFails(Reason.MISMATCH, () -> objects.receive(0, 5)).hasMessageContaining("not sent through");
            assertFails(Reason.OTHER, () -> objects.receive(0, 5)).hasMessageContainingAll("67108865", "max-size");
            Message last = world.claim(ANY_SOURCE, ANY_TAG);
            assertThat(last.status().tag()).isEqualTo(6);
            assertThat(objects.<String>receive(last)).isEqualTo("last");
            assertThat(objects.<String>receive(NO_RANK, 0)).isNull();
        });
    }
}
