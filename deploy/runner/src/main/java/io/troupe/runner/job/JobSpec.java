package io.troupe.runner.job;

import io.troupe.runner.jvm.RankJvm;
import io.troupe.runner.rank.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A job to run on this host.
 *
 * @param gracePeriod how long shutdown hooks have when a rank is made to end
 * @param onLoss what the job does when a rank fails
 * @param trace where to write the job's timeline
 */
public record JobSpec(
        List<RankSpec> ranks,
        StreamOptions streams,
        Optional<Duration> timeout,
        Duration gracePeriod,
        OnLoss onLoss,
        Optional<Path> trace) {
    /** What a job does when a rank fails. */
    public enum OnLoss {
        END,
        KEEP_GOING,
        /** The ranks are members of an elastic loop, and one that dies is replaced by a rank with a new number. */
        REPLACE
    }

    /** The most ranks of one job, each being a JVM. */
    public static final int MAX_SIZE = 256;

    /**
     * What one rank runs.
     *
     * @param environment variables that it has on top of the runner's
     */
    public record RankSpec(Program program, RankJvm jvm, Path directory, Map<String, String> environment) {}

    /**
     * How the ranks' standard streams are connected to the runner's.
     *
     * @param inputRank the rank that gets standard input, if any
     * @param tagged whether each line starts with its rank
     * @param timestamped whether each line starts with the time
     * @param merged whether a rank's standard error goes to its standard output
     */
    public record StreamOptions(OptionalInt inputRank, boolean tagged, boolean timestamped, boolean merged) {}

    int size() {
        return ranks.size();
    }

    boolean isElastic() {
        return onLoss == OnLoss.REPLACE;
    }

    /** A replacement runs what rank 0 does. */
    RankSpec rank(int rank) {
        return ranks.get(rank < size() ? rank : 0);
    }

    /** Rank 0's JVM, whose options decide what concerns the whole job. */
    RankJvm firstJvm() {
        return ranks.get(0).jvm();
    }
}
