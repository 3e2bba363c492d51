package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.schedule.Collective;
import java.util.List;

/** Which algorithm runs a call: the first rule that covers it wins. Bytes are the vector's, or one block's. */
final class SelectionTable {
    private static final int MANY = Integer.MAX_VALUE;
    private static final long HUGE = Long.MAX_VALUE;
    private static final long KIB = 1024;
    private static final long MIB = 1024 * KIB;
    private static final Rule TWO_LEVEL = new Rule(Rule.Ranks.NESTED, MANY, HUGE, "two-level");

    private SelectionTable() {}

    static List<Rule> rules(Collective collective) {
        return switch (collective) {
            case BARRIER -> List.of(TWO_LEVEL, otherwise("dissemination"));
            case BCAST ->
                List.of(
                        TWO_LEVEL,
                        upTo(2, HUGE, "binomial"),
                        upTo(MANY, 64 * KIB, "binomial"),
                        upTo(MANY, 2 * MIB, "scatter-allgather"),
                        upTo(16, HUGE, "pipeline"),
                        otherwise("scatter-allgather"));
            case GATHER, SCATTER ->
                List.of(upTo(8, HUGE, "linear"), upTo(MANY, 2 * KIB, "binomial"), otherwise("linear"));
            case GATHERV, SCATTERV -> List.of(otherwise("linear"));
            case ALLGATHER, ALLGATHERV ->
                List.of(upTo(4, HUGE, "direct"), upTo(MANY, 64 * KIB, "bruck"), otherwise("ring"));
            case ALLTOALL -> List.of(upTo(8, HUGE, "pairwise"), upTo(MANY, 512, "bruck"), otherwise("pairwise"));
            case ALLTOALLV -> List.of(otherwise("pairwise"));
            case REDUCE ->
                List.of(
                        TWO_LEVEL,
                        upTo(4, HUGE, "binomial"),
                        upTo(MANY, 64 * KIB, "binomial"),
                        otherwise("rabenseifner"));
            case ALLREDUCE ->
                List.of(
                        TWO_LEVEL,
                        upTo(2, 64 * KIB, "recursive-doubling"),
                        upTo(MANY, 16 * KIB, "recursive-doubling"),
                        new Rule(Rule.Ranks.POWER_OF_TWO, MANY, HUGE, "rabenseifner"),
                        upTo(16, HUGE, "ring"),
                        otherwise("rabenseifner"));
            case REDUCE_SCATTER ->
                List.of(upTo(4, HUGE, "pairwise"), upTo(MANY, 16 * KIB, "halving"), otherwise("pairwise"));
            case SCAN, EXSCAN ->
                List.of(
                        upTo(3, HUGE, "pipeline"),
                        upTo(MANY, MIB, "recursive-doubling"),
                        upTo(32, HUGE, "pipeline"),
                        otherwise("recursive-doubling"));
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> List.of(otherwise("direct"));
        };
    }

    private static Rule upTo(int ranks, long bytes, String algorithm) {
        return new Rule(Rule.Ranks.ANY, ranks, bytes, algorithm);
    }

    private static Rule otherwise(String algorithm) {
        return upTo(MANY, HUGE, algorithm);
    }
}
