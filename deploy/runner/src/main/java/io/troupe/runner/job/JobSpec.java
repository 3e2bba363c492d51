package io.troupe.runner.job;

import io.troupe.runner.jvm.RankJvm;
import io.troupe.runner.rank.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A job to run on this host.
 *
 * @param environment variables that each rank has on top of the runner's
 * @param keepGoing whether the other ranks go on when one fails
 * @param trace where to write the job's timeline
 */
public record JobSpec(
        int size,
        Program program,
        RankJvm jvm,
        Map<String, String> environment,
        Optional<Duration> timeout,
        boolean tagOutput,
        boolean keepGoing,
        Optional<Path> trace) {
    /** The most ranks of one job, each being a JVM. */
    public static final int MAX_SIZE = 256;
}
