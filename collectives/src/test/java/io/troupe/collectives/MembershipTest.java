package io.troupe.collectives;

import static io.troupe.collectives.Joins.assertWorks;
import static io.troupe.collectives.Joins.failureOf;
import static io.troupe.collectives.Joins.joinAll;
import static io.troupe.collectives.Joins.nodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import akka.event.EventStream;
import akka.remote.FailureDetector;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the cluster's view of a node does to its worlds, on a host with no downing provider. */
@Tag("slow")
class MembershipTest {
    /** Makes the other nodes unreachable to some nodes, which it knows by their event streams. */
    public static final class Blindfold implements FailureDetector {
        static final Set<EventStream> ON = ConcurrentHashMap.newKeySet();

        private final EventStream events;
        private volatile boolean monitoring;

        @SuppressWarnings("UnusedVariable") // Akka looks for this constructor.
        public Blindfold(Config config, EventStream events) {
            this.events = events;
        }

        static void putOn(ActorSystem<?> node) {
            ON.add(node.classicSystem().eventStream());
        }

        @Override
        public boolean isAvailable() {
            return !ON.contains(events);
        }

        @Override
        public boolean isMonitoring() {
            return monitoring;
        }

        @Override
        public void heartbeat() {
            monitoring = true;
        }
    }

    @AfterEach
    void restoreSight() {
        Blindfold.ON.clear();
    }

    @Test
    void aPauseHarmsNothingButADownedRankIsLost() {
        try (LocalCluster cluster = start(3, "1h")) {
            List<Communicator> ranks = joinAll("paused", nodes(cluster, 0, 1, 2));
            Cluster watcher = Cluster.get(cluster.system(0));
            nodes(cluster, 0, 1, 2).forEach(Blindfold::putOn);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> watcher.state().getUnreachable().size() == 2);
            Blindfold.ON.clear();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> watcher.state().getUnreachable().isEmpty());
            assertWorks(ranks);

            CompletionStage<Status> waiting = ranks.get(0).async().barrier().toCompletionStage();
            watcher.down(cluster.system(2).address());
            assertThat(failureOf(waiting))
                    .hasMessageContaining(cluster.system(2).address().toString());

            assertWorks(joinAll("paused", nodes(cluster, 0, 1)));
        }
    }

    @Test
    void aRankThatStaysUnreachableIsLost() {
        try (LocalCluster cluster = start(2, "200ms")) {
            List<Communicator> ranks = joinAll("cut off", nodes(cluster, 0, 1));
            CompletionStage<Status> waiting = ranks.get(0).async().barrier().toCompletionStage();
            // If both were blind, either's verdict could come first.
            Blindfold.putOn(cluster.system(0));
            TroupeException failure = failureOf(waiting);
            assertThat(failure.reason()).isEqualTo(Reason.RANK_LOST);
            assertThat(failure).hasMessageContaining("unreachable for 0.2 s (troupe.unreachable-timeout)");
        }
    }

    /** On the Artery link, no closing socket gives a loss away before the cluster does. */
    private static LocalCluster start(int nodes, String unreachableTimeout) {
        return LocalCluster.start(
                nodes,
                ConfigFactory.parseMap(Map.of(
                        "troupe.link", "artery",
                        "troupe.unreachable-timeout", unreachableTimeout,
                        "akka.cluster.downing-provider-class", "",
                        "akka.cluster.unreachable-nodes-reaper-interval", "100ms",
                        "akka.cluster.failure-detector.heartbeat-interval", "100ms",
                        "akka.cluster.failure-detector.implementation-class", Blindfold.class.getName())));
    }
}
