package example;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A member of a Pekko cluster of two, which adds its count to the other's: {@code PekkoNode PORT SEED_PORT COUNT}. */
public final class PekkoNode {
    private PekkoNode() {}

    public static void main(String[] args) {
        Map<String, Object> settings = Map.of(
                "pekko.remote.artery.canonical.port",
                args[0],
                "pekko.cluster.seed-nodes",
                List.of("pekko://service@127.0.0.1:" + args[1]));
        ActorSystem<Void> system = ActorSystem.create(
                Behaviors.empty(), "service", ConfigFactory.parseMap(settings).withFallback(ConfigFactory.load()));
        try {
            System.out.println("total "
                    + total(system, Long.parseLong(args[2]))
                            .toCompletableFuture()
                            .join());
        } finally {
            system.terminate();
        }
    }

    static CompletionStage<Long> total(ActorSystem<?> system, long count) {
        return Troupe.get(system).join("totals", 2).thenCompose(world -> sum(world, count));
    }

    private static CompletionStage<Long> sum(Communicator world, long count) {
        long[] total = new long[1];
        return world.async()
                .allreduce(Data.of(new long[] {count}), Data.of(total), Op.SUM)
                .toCompletionStage()
                .whenComplete((status, failure) -> world.closeAsync())
                .thenApply(status -> total[0]);
    }
}
