package io.troupe.runner.mpirun;

import io.troupe.runner.cli.Converters;
import io.troupe.runner.cli.GracePeriodOption;
import io.troupe.runner.job.JobSpec;
import io.troupe.runner.job.JobSpec.RankSpec;
import io.troupe.runner.job.LocalJob;
import io.troupe.runner.jvm.ClassPath;
import io.troupe.runner.jvm.RankJvm;
import io.troupe.runner.util.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the release's {@code mpirun} and {@code mpiexec} run: {@code troupe run} in Open MPI's words. */
@Command(
        name = "mpirun",
        description = "Run Java programs on this host, with the options of Open MPI's mpirun.",
        sortOptions = false)
public final class MpirunCommand implements Callable<Integer> {
    @Mixin
    private AppContext first = new AppContext();

    @Mixin
    private MappingOptions mapping = new MappingOptions();

    @Mixin
    private StreamFlags streams = new StreamFlags();

    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "SECONDS",
            defaultValue = "${env:MPIEXEC_TIMEOUT}",
            converter = Converters.TimeLimit.class,
            description = "End the job after this long. Default: MPIEXEC_TIMEOUT, or never.")
    private @Nullable Duration timeout;

    @Mixin
    private GracePeriodOption gracePeriod = new GracePeriodOption();

    private final OtherOptions others = new OtherOptions();

    MpirunCommand() {}

    public static CommandLine commandLine() {
        return new MpirunCommand().parser();
    }

    CommandLine parser() {
        CommandLine line = new CommandLine(this);
        others.addTo(line.getCommandSpec());
        return configured(line);
    }

    private static CommandLine configured(CommandLine line) {
        // With clustering, an unknown -name would be read as -n ame.
        return line.setPosixClusteredShortOptionsAllowed(false)
                .setStopAtPositional(true)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        JobSpec job = job(System.getenv());
        others.notice().ifPresent(System.err::println);
        return new LocalJob(job).run();
    }

    JobSpec job(Map<String, String> environment) throws IOException {
        List<AppContext> contexts = contexts();
        others.offerParameters(environment, mapping::takeParameter);
        int size = mapping.size(askedRanks(contexts), environment);
        if (size > JobSpec.MAX_SIZE) {
            throw new UsageException("the job would have " + size + " ranks, and the most is " + JobSpec.MAX_SIZE);
        }
        List<RankSpec> ranks = new ArrayList<>();
        for (AppContext context : contexts) {
            // As in Open MPI, the first context's variables are for all.
            Map<String, String> exports = new HashMap<>(first.exports());
            exports.putAll(context.exports());
            JavaCommandLine java = JavaCommandLine.parse(
                    context.command(), exports.getOrDefault("CLASSPATH", ClassPath.userDefault()), context.directory());
            exports.put("TROUPE_APPNUM", Integer.toString(contexts.indexOf(context)));
            exports.put("PWD", context.directory().toRealPath().toString());
            RankJvm jvm = java.jvm();
            for (int i = 0; i < context.ranks().orElse(size); i++) {
                ranks.add(new RankSpec(
                        java.program(), jvm, context.directory(), withOpenMpiVariables(exports, ranks.size(), size)));
            }
        }
        return new JobSpec(
                ranks,
                streams.forJobOf(size),
                Optional.ofNullable(timeout),
                gracePeriod.value(),
                JobSpec.OnLoss.END,
                Optional.empty());
    }

    private List<AppContext> contexts() {
        List<AppContext> contexts = new ArrayList<>(List.of(first));
        for (Optional<List<String>> rest = first.rest(); rest.isPresent(); ) {
            AppContext next = new AppContext();
            CommandLine line = configured(new CommandLine(CommandSpec.forAnnotatedObject(next)));
            try {
                line.parseArgs(rest.get().toArray(String[]::new));
            } catch (ParameterException e) {
                throw new UsageException("after a ':' come -n, -x, --wdir and a program; other options are for the"
                        + " whole job, and go first. " + e.getMessage());
            }
            contexts.add(next);
            rest = next.rest();
        }
        return contexts;
    }

    private static Optional<Integer> askedRanks(List<AppContext> contexts) {
        if (contexts.size() > 1
                && contexts.stream().anyMatch(context -> context.ranks().isEmpty())) {
            throw new UsageException("when ':' separates several programs, each needs its own -n");
        }
        return contexts.stream().flatMap(context -> context.ranks().stream()).reduce(Integer::sum);
    }

    private static Map<String, String> withOpenMpiVariables(Map<String, String> exports, int rank, int size) {
        Map<String, String> all = new HashMap<>(exports);
        for (String name : List.of("RANK", "LOCAL_RANK", "NODE_RANK")) {
            all.put("OMPI_COMM_WORLD_" + name, Integer.toString(rank));
        }
        for (String name : List.of("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_UNIVERSE_SIZE")) {
            all.put(name, Integer.toString(size));
        }
        return all;
    }
}
