package io.troupe.samples.kmeans;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.samples.CheckFailedException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The service as a job. Each rank starts a node on free ports, and the job's world only tells them of each other. Rank 0
 * then plays a client.
 */
final class Demonstration {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** All nodes stop together, so none needs to leave the cluster, or to log that the others have gone. */
    private static final Config SHORT_LIVED = ConfigFactory.parseString("""
            akka.remote.artery.canonical.port = 0
            troupe.port = 0
            kmeans.http.port = 0
            akka.loglevel = ERROR
            akka.coordinated-shutdown.run-by-actor-system-terminate = off
            akka.cluster { gossip-interval = 200ms, leader-actions-interval = 200ms, seed-node-timeout = 1s }
            """);

    private Demonstration() {}

    static void run(Communicator job, ServiceOptions options, Consumer<String> out) {
        try (ServiceNode node = ServiceNode.start(options.toConfig(SHORT_LIVED))) {
            List<String> seeds = job.objects().allgather(Crew.hostAndPort(node.address()));
            node.join(seeds.stream().map(ServiceNode::parseSeed).toList());
            ServiceClient client = new ServiceClient(node.uri());
            poll(client::overview, cluster -> cluster.ready() && cluster.trainers() == job.size());
            job.barrier();

            String id = job.objects()
                    .bcast(job.rank() == 0 ? client.start(RunSpec.DEFAULT).id() : null, 0);
            poll(() -> client.get("/runs/" + id), answer -> answer.status() == 200);
            RunStatus result = poll(() -> client.run(id), run -> run.state().isFinal());
            job.barrier();
            if (result.state() != RunStatus.State.VERIFIED) {
                throw new CheckFailedException("kmeans-service: the run failed: " + result.error());
            }
            if (job.rank() == 0) {
                print(result, out);
            }
        }
    }

    private static void print(RunStatus result, Consumer<String> out) {
        out.accept("POST /runs trained on " + result.nodes() + " nodes for " + result.iteration() + " iterations");
        for (List<Double> centroid : result.centroids()) {
            out.accept(String.format(Locale.ROOT, "%12.3f".repeat(centroid.size()), centroid.toArray()));
        }
        out.accept("VERIFIED");
    }

    private static <T> T poll(Supplier<T> look, Predicate<T> done) {
        long start = System.nanoTime();
        T seen = look.get();
        while (!done.test(seen)) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new CheckFailedException("kmeans-service: after " + PATIENCE.toSeconds() + " s, still " + seen);
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            seen = look.get();
        }
        return seen;
    }
}
