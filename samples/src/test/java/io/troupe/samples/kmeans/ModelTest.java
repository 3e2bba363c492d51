package io.troupe.samples.kmeans;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModelTest {
    private static final RunSpec SPEC = new RunSpec(503, 2, 3, 100, 5, 0);

    @Test
    void theShardsTalliesAddUpToTheWholesOnAnyNumberOfShards() {
        Model model = new Model(SPEC);
        long[] whole = model.emptyTally();
        model.addTo(whole, Shard.of(SPEC, 0, 1));
        for (int shards : new int[] {2, 7, 600}) {
            long[] sum = model.emptyTally();
            for (int shard = 0; shard < shards; shard++) {
                model.addTo(sum, Shard.of(SPEC, shard, shards));
            }
            assertThat(sum).isEqualTo(whole);
        }
    }

    @Test
    void eachFinalCentroidIsTheMeanOfThePointsNearestToIt() {
        Shard all = Shard.of(SPEC, 0, 1);
        List<List<Double>> centroids = Model.serial(SPEC).centroids();
        Map<List<Double>, List<Integer>> nearest = IntStream.range(0, all.size())
                .boxed()
                .collect(Collectors.groupingBy(point -> centroids.stream()
                        .min(Comparator.comparingDouble(at ->
                                Math.hypot(at.get(0) - all.coordinate(point, 0), at.get(1) - all.coordinate(point, 1))))
                        .orElseThrow()));
        assertThat(nearest).hasSize(3).allSatisfy((centroid, points) -> {
            for (int axis : new int[] {0, 1}) {
                assertThat(points.stream()
                                .mapToInt(point -> all.coordinate(point, axis))
                                .average())
                        .hasValue(centroid.get(axis));
            }
        });
    }
}
