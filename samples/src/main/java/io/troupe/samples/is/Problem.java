package io.troupe.samples.is;

import io.troupe.samples.npb.ProblemClass;
import java.util.List;

/** A class of NAS IS: so many keys from 0 up to a bound, and the published ranks of five of them. */
record Problem(int keys, int bound, int buckets, List<Probe> probes) {
    /** In iteration t, the key at {@code position} has {@code base + slope * t} keys below it. */
    record Probe(int position, int base, int slope) {
        int smallerKeys(int iteration) {
            return base + slope * iteration;
        }
    }

    static Problem of(ProblemClass size) {
        return switch (size) {
            case S ->
                new Problem(
                        1 << 16,
                        1 << 11,
                        1 << 9,
                        List.of(
                                new Probe(48427, 0, 1),
                                new Probe(17148, 18, 1),
                                new Probe(23627, 346, 1),
                                new Probe(62548, 64917, -1),
                                new Probe(4431, 65463, -1)));
            case W ->
                new Problem(
                        1 << 20,
                        1 << 16,
                        1 << 10,
                        List.of(
                                new Probe(357773, 1249 - 2, 1),
                                new Probe(934767, 11698 - 2, 1),
                                new Probe(875723, 1039987, -1),
                                new Probe(898999, 1043896, -1),
                                new Probe(404505, 1048018, -1)));
            case A ->
                new Problem(
                        1 << 23,
                        1 << 19,
                        1 << 10,
                        List.of(
                                new Probe(2112377, 104 - 1, 1),
                                new Probe(662041, 17523 - 1, 1),
                                new Probe(5336171, 123928 - 1, 1),
                                new Probe(3642833, 8288932 + 1, -1),
                                new Probe(4250760, 8388264 + 1, -1)));
        };
    }

    /** How many key values fall in one bucket. */
    int bucketWidth() {
        return bound / buckets;
    }
}
