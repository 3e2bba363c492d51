package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Members of one elastic loop on the shared cluster, each with a thread for its program. */
final class LoopMembers {

    private final String name = "loop-" + UUID.randomUUID();

    CompletableFuture<ElasticLoop> join(int node, int size, ElasticLoop.Options options, Data... state) {
        return Troupe.get(SharedCluster.get().system(node))
                .joinLoop(name, size, options, state)
                .toCompletableFuture();
    }

    /** Joins, runs the program, and closes. */
    <T> CompletableFuture<T> run(
            int node, int size, ElasticLoop.Options options, Data state, Function<ElasticLoop, T> program) {
        return join(node, size, options, state)
                .thenApplyAsync(
                        loop -> {
                            try (loop) {
                                return program.apply(loop);
                            }
                        },
                        task -> new Thread(task, name).start());
    }

    static <T> List<T> onAll(int members, IntFunction<CompletableFuture<T>> member) {
        return IntStream.range(0, members).mapToObj(member).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    static TroupeException failureOf(CompletableFuture<?> member) {
        Throwable thrown = member.handle((value, failure) -> failure).join();
        assertThat(thrown).cause().isInstanceOf(TroupeException.class);
        return (TroupeException) thrown.getCause();
    }

    /** Shard j of step k gives 12k + j. */
    static long count(ElasticLoop loop, long[] state, long steps) {
        long[] total = new long[1];
        while (loop.step() < steps) {
            long step = loop.step();
            loop.sum(total, (shard, part) -> part[0] = 12 * step + shard);
            state[0] = (31 * state[0] + total[0]) % 1_000_000_007;
        }
        return state[0];
    }
}
