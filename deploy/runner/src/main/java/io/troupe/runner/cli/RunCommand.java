package io.troupe.runner.cli;

import io.troupe.runner.job.JobSpec;
import io.troupe.runner.job.LocalJob;
import io.troupe.runner.jvm.RankJvm;
import io.troupe.runner.jvm.Release;
import io.troupe.runner.util.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code troupe run}. */
@Command(name = "run", description = "Run a job on this host, one JVM for each rank.", sortOptions = false)
public final class RunCommand implements Callable<Integer> {
    @Option(
            names = {"-n", "--ranks"},
            required = true,
            paramLabel = "N",
            converter = Converters.Ranks.class,
            description = "The number of ranks.")
    private int ranks;

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Option(
            names = "-J",
            paramLabel = "JVM_OPTION",
            parameterConsumer = Verbatim.class,
            description = "Pass an option to each rank's JVM, as in -J-Xmx4g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = Converters.TimeLimit.class,
            description = "End the job with status 124 after this long, as in 90s or 10m. Default: never.")
    private @Nullable Duration timeout;

    @Mixin
    private GracePeriodOption gracePeriod = new GracePeriodOption();

    @Option(names = "--tag-output", description = "Start each line of output with its rank.")
    private boolean tagOutput;

    @Option(names = "--keep-going", description = "Let the other ranks go on when one is lost.")
    private boolean keepGoing;

    @Option(names = "--elastic", description = "Run an ElasticLoop, and start a replacement for each member that dies.")
    private boolean elastic;

    @Option(
            names = "--trace",
            paramLabel = "FILE.json",
            description =
                    "Write a timeline of all ranks' calls in Chrome's trace format, and say who kept the others waiting.")
    private @Nullable Path trace;

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (String option : jvmOptions) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new UsageException("-J takes a JVM option in one word, such as -Xmx4g, not '" + option + "'");
            }
        }
        if (elastic && trace != null) {
            throw new UsageException("--trace records the calls of a fixed world, so it cannot be used with --elastic");
        }
        List<String> options = new ArrayList<>(jvmOptions);
        program.properties().forEach((key, value) -> options.add("-D" + key + "=" + value));
        RankJvm jvm = new RankJvm(RankJvm.ownJava(), options, Release.current().forRank(program.classPath(), false));
        JobSpec.RankSpec each = new JobSpec.RankSpec(program.program(), jvm, Path.of(""), Map.of());
        return new LocalJob(new JobSpec(
                        Collections.nCopies(ranks, each),
                        new JobSpec.StreamOptions(OptionalInt.of(0), tagOutput, false, false),
                        Optional.ofNullable(timeout),
                        gracePeriod.value(),
                        onLoss(),
                        Optional.ofNullable(trace)))
                .run();
    }

    private JobSpec.OnLoss onLoss() {
        if (elastic) {
            return JobSpec.OnLoss.REPLACE;
        }
        return keepGoing ? JobSpec.OnLoss.KEEP_GOING : JobSpec.OnLoss.END;
    }
}
