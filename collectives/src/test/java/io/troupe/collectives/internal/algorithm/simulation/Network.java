package io.troupe.collectives.internal.algorithm.simulation;

import io.troupe.collectives.internal.schedule.Collective;
import java.util.Collections;
import java.util.List;

/**
 * What joins the hosts of a {@link Simulator}, in nanoseconds.
 *
 * @param latency half a round trip
 * @param perByte through a host's port, in each direction
 */
record Network(String name, double latency, double perByte) {
    /** 25 Gbit/s and a round trip of 0.1 ms, as within a cloud's zone. */
    static final Network ZONE = new Network("zone", 50_000, 0.32);

    /** 10 Gbit/s and 1 ms, as between a cloud's zones. */
    static final Network REGION = new Network("region", 500_000, 0.8);

    /** The networks of {@code deploy/across-hosts}: 400 Mbit/s, and as many bytes in flight as those two. */
    static final Network EMULATED_ZONE = new Network("emulated zone", 3_000_000, 20);

    static final Network EMULATED_REGION = new Network("emulated region", 12_500_000, 20);

    static final List<Network> CLOUD = List.of(ZONE, REGION);

    /**
     * The wire's limit for a call of equal blocks: one trip, and the bytes that its busiest port must carry. A host's
     * ranks can share a broadcast's or reduction's data, but not their own blocks.
     */
    double limit(Collective collective, List<Integer> hostOfRank, long bytes) {
        List<Integer> sharing = hostOfRank.stream()
                .distinct()
                .map(host -> Collections.frequency(hostOfRank, host))
                .toList();
        double ranks = hostOfRank.size();
        double copies =
                switch (collective) {
                    case ALLREDUCE -> 2 - 2.0 / sharing.size();
                    case GATHER, GATHERV, SCATTER, SCATTERV -> ranks - sharing.get(0);
                    case ALLGATHER, ALLGATHERV, REDUCE_SCATTER -> ranks - Collections.min(sharing);
                    case ALLTOALL, ALLTOALLV ->
                        sharing.stream()
                                .mapToDouble(own -> own * (ranks - own))
                                .max()
                                .orElseThrow();
                    default -> 1;
                };
        return latency + copies * bytes * perByte;
    }

    @Override
    public String toString() {
        return name;
    }
}
