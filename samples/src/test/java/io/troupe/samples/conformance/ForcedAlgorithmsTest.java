package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.allPassed;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import io.troupe.collectives.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Cluster number i forces the i-th algorithm of every collective at once, so a few clusters cover them all. Chunks,
 * segments and the eager limit are tiny, so that small cases cross many boundaries. The clusters take turns at the links.
 */
class ForcedAlgorithmsTest {
    private static final int NODES = 7;
    private static final int CASES_FOR_EACH_CALL = 8;
    private static final List<String> LINKS = List.of("tcp", "shm");
    private static final Map<String, List<String>> ALGORITHMS = documentedAlgorithms();
    private static final Config TINY = ConfigFactory.parseString("""
            troupe {
              algorithms.segment-size = 200
              eager-limit = 96
              shm { ring-size = 1KiB, chunk-size = 64 }
              tcp.chunk-size = 80
            }
            """);

    /** The names in the comment beside each key of reference.conf. */
    private static Map<String, List<String>> documentedAlgorithms() {
        Map<String, List<String>> names = new HashMap<>();
        Config algorithms = ConfigFactory.defaultReference().getConfig("troupe.algorithms");
        for (Map.Entry<String, ConfigValue> key : algorithms.entrySet()) {
            if (key.getValue().unwrapped().equals("auto")) {
                List<String> comments = key.getValue().origin().comments();
                String listed = comments.get(comments.size() - 1).replaceAll(" \\(.*?\\)", "");
                names.put(key.getKey(), List.of(listed.strip().split(", ")));
            }
        }
        return names;
    }

    static IntStream turns() {
        assertThat(ALGORITHMS.get("allreduce")).contains("recursive-doubling", "rabenseifner", "ring");
        return IntStream.range(
                0, ALGORITHMS.values().stream().mapToInt(List::size).max().orElseThrow());
    }

    @ParameterizedTest
    @MethodSource("turns")
    void everyAlgorithmGivesTheRecordedResults(int turn, @TempDir Path directory) throws IOException {
        Map<String, String> forced = new TreeMap<>(Map.of("troupe.link", LINKS.get(turn % LINKS.size())));
        ALGORITHMS.forEach((key, names) -> forced.put("troupe.algorithms." + key, names.get(turn % names.size())));
        List<ObjectNode> cases = someOfEachCall(new Random(turn));

        try (LocalCluster cluster =
                LocalCluster.start(NODES, ConfigFactory.parseMap(forced).withFallback(TINY))) {
            assertThat(Replays.replayOn(cluster, NODES, Replays.write(directory, cases)))
                    .as("with %s", forced)
                    .containsExactly(allPassed(cases.size()));
        }
    }

    private static List<ObjectNode> someOfEachCall(Random random) throws IOException {
        Map<String, List<ObjectNode>> byCall = Replays.cases("collectives").stream()
                .filter(vector ->
                        vector.get("ranks").asInt() > 1 && vector.get("ranks").asInt() <= NODES)
                .filter(vector -> Replays.largestRegion(vector) > 200 && Replays.largestRegion(vector) < 20_000)
                .collect(groupingBy(vector -> vector.get("call").asText(), TreeMap::new, toCollection(ArrayList::new)));
        assertThat(byCall).hasSize(Collective.values().length);
        byCall.values().forEach(cases -> Collections.shuffle(cases, random));
        return byCall.values().stream()
                .flatMap(cases -> cases.stream().limit(CASES_FOR_EACH_CALL))
                .toList();
    }
}
