package io.troupe.samples.kmeans;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.Address;
import akka.actor.CoordinatedShutdown;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.samples.Arguments;
import io.troupe.samples.kmeans.RunStatus.State;
import io.troupe.samples.kmeans.ServiceClient.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;

/** Three nodes in this JVM. A test that takes one away puts it back. */
@TestInstance(Lifecycle.PER_CLASS)
class KMeansServiceTest {
    /** Closing a node is a crash, and only its successor on the same port downs it, so no test depends on a timer. */
    private static final Config SETTINGS = ConfigFactory.parseString("""
            akka.loglevel = ERROR
            akka.coordinated-shutdown.run-by-actor-system-terminate = off
            akka.cluster {
              gossip-interval = 100ms, leader-actions-interval = 100ms, periodic-tasks-initial-delay = 100ms
              seed-node-timeout = 500ms, retry-unsuccessful-join-after = 1s
              failure-detector.acceptable-heartbeat-pause = 2m
              typed.receptionist.distributed-data.gossip-interval = 100ms
              split-brain-resolver.stable-after = 1s
            }
            troupe.unreachable-timeout = 2m
            """);

    private static final RunSpec SLOW = new RunSpec(5000, 3, 5, 12, 7, 200);

    private final List<ServiceNode> nodes = new ArrayList<>();
    private List<Address> seeds;

    private static ServiceNode start(int port) {
        ServiceOptions options =
                Arguments.parse(new ServiceOptions(), "--port=" + port, "--link-port=0", "--http-port=0");
        return ServiceNode.start(options.toConfig(SETTINGS));
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(80)).pollInterval(Duration.ofMillis(50));
    }

    private ServiceClient client(int node) {
        return new ServiceClient(nodes.get(node).uri());
    }

    private void awaitOneClusterOfThree() {
        for (int node = 0; node < 3; node++) {
            await().until(client(node)::overview, cluster -> cluster.ready() && cluster.trainers() == 3);
        }
    }

    private void awaitIteration(int node, String id, int iteration) {
        await().ignoreException(IllegalStateException.class)
                .until(() -> client(node).run(id).iteration() >= iteration);
    }

    private void assertVerified(int node, String id, RunSpec spec, int survivors) {
        RunStatus result = await().ignoreException(IllegalStateException.class)
                .until(() -> client(node).run(id), run -> run.state().isFinal());
        assertThat(result)
                .isEqualTo(new RunStatus(
                        id,
                        State.VERIFIED,
                        spec.iterations(),
                        3,
                        survivors,
                        Model.serial(spec).centroids(),
                        null));
    }

    private void assertTrainsOnAll(int askedNode) {
        RunSpec spec = new RunSpec(1001, 2, 4, 5, askedNode, 0);
        String id = client(askedNode).start(spec).id();
        for (int node = 0; node < 3; node++) {
            assertVerified(node, id, spec, 3);
        }
    }

    private void restart(int node) {
        nodes.set(node, start(seeds.get(node).getPort().orElseThrow()));
        nodes.get(node).join(seeds);
    }

    @BeforeAll
    void formCluster() {
        for (int node = 0; node < 3; node++) {
            nodes.add(start(0));
        }
        seeds = nodes.stream().map(ServiceNode::address).toList();
        nodes.forEach(node -> node.join(seeds));
        awaitOneClusterOfThree();
    }

    @AfterAll
    void stopCluster() {
        nodes.parallelStream().forEach(ServiceNode::close);
    }

    @Test
    void aRunMatchesASerialOneAndIsMeasured() {
        assertTrainsOnAll(1);
        assertThat(client(2).get("/health/ready").status()).isEqualTo(200);
        assertThat(client(2).get("/metrics").body()).contains("kmeans_runs_total{state=\"verified\"}");
        await().untilAsserted(() -> assertThat(client(2).get("/metrics").body())
                .contains("troupe_loop_step{loop=\"kmeans\"} 6", "troupe_loop_members{loop=\"kmeans\"} 3"));
    }

    @Test
    void theFirstSeedCrashesInARunAndIsBackInTheNext() {
        String id = client(0).start(SLOW).id();
        assertThat(client(0).post("/runs", "").status()).isEqualTo(409);
        awaitIteration(0, id, 1);
        nodes.get(0).close();
        restart(0);

        assertVerified(1, id, SLOW, 2);
        assertVerified(2, id, SLOW, 2);
        awaitOneClusterOfThree();
        assertTrainsOnAll(0);
    }

    @Test
    void aNodeLeavesInARunAndIsBackInTheNext() {
        String id = client(1).start(SLOW).id();
        awaitIteration(2, id, 1);
        CoordinatedShutdown.get(nodes.get(2).system())
                .runAll(CoordinatedShutdown.unknownReason())
                .toCompletableFuture()
                .join();

        assertVerified(0, id, SLOW, 2);
        assertVerified(1, id, SLOW, 2);
        restart(2);
        awaitOneClusterOfThree();
        assertTrainsOnAll(2);
    }

    @Test
    void aFirstSeedThatHearsFromNoOtherFoundsNothing() {
        try (ServiceNode alone = start(0)) {
            Address silent = new Address(
                    "akka",
                    "another-system",
                    "127.0.0.1",
                    seeds.get(1).getPort().orElseThrow());
            alone.join(List.of(alone.address(), silent));
            ServiceClient client = new ServiceClient(alone.uri());
            await().during(Duration.ofSeconds(3))
                    .until(() -> client.overview().members().isEmpty());
            assertThat(client.get("/health/live").status()).isEqualTo(200);
            assertThat(client.get("/health/ready").status()).isEqualTo(503);
            assertThat(client.post("/runs", "{}").status()).isEqualTo(503);
        }
    }

    @Test
    void badRequestsAreRefusedWithTheCause() {
        assertRefused("{\"points\": 0}", 400, "points is 0 but must be from 1 to 8000000");
        assertRefused("{\"points\": 3}", 400, "clusters is 8 but must be from 1 to 3");
        assertRefused("{\"points\": 2000000, \"iterations\": 1000}", 400, "x iterations is 64000000000");
        assertRefused("{\"points\": 99999999999}", 400, "99999999999");
        assertRefused("{\"points\": 1.5}", 400, "whole number");
        assertRefused("{\"seed\": null}", 400, "whole number");
        assertRefused("{\"pionts\": 5}", 400, "no field pionts");
        assertRefused("[]", 400, "JSON object");
        assertRefused("{} {}", 400, "bad JSON");
        assertRefused("[".repeat(4000), 400, "bad JSON");
        assertRefused(" ".repeat(5000), 413, "4096 bytes");
        assertThat(client(0).get("/runs").status()).isEqualTo(405);
        assertThat(client(0).get("/runs/none").status()).isEqualTo(404);
        assertThat(client(0).get("/elsewhere").status()).isEqualTo(404);
    }

    private void assertRefused(String body, int status, String why) {
        Answer answer = client(0).post("/runs", body);
        assertThat(answer.body()).contains(why);
        assertThat(answer.status()).isEqualTo(status);
    }
}
