package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import akka.actor.typed.ActorSystem;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** Drives all the ranks of a world from the test's one thread. */
final class Joins {
    private Joins() {}

    static List<Communicator> joinAll(String name, List<ActorSystem<?>> systems) {
        List<CompletionStage<Communicator>> joins = systems.stream()
                .map(system -> Troupe.get(system).join(name, systems.size()))
                .toList();
        return joins.stream().map(Joins::resultOf).toList();
    }

    static List<ActorSystem<?>> nodes(LocalCluster cluster, int... nodes) {
        return IntStream.of(nodes).<ActorSystem<?>>mapToObj(cluster::system).toList();
    }

    static <T> T resultOf(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }

    static TroupeException failureOf(CompletionStage<?> stage) {
        Throwable thrown = catchThrowable(() -> resultOf(stage));
        assertThat(thrown).hasCauseInstanceOf(TroupeException.class);
        return (TroupeException) thrown.getCause();
    }

    static void assertWorks(List<Communicator> ranks) {
        int size = ranks.size();
        int[][] sums = new int[size][1];
        List<Request> calls = ranks.stream()
                .map(world -> world.async()
                        .allreduce(Data.of(new int[] {world.rank() + 1}), Data.of(sums[world.rank()]), Op.SUM))
                .toList();
        calls.forEach(call -> resultOf(call.toCompletionStage()));
        assertThat(List.of(sums)).allSatisfy(sum -> assertThat(sum).containsExactly(size * (size + 1) / 2));
    }
}
