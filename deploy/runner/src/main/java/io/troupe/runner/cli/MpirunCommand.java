package io.troupe.runner.cli;

import io.troupe.runner.job.Job;
import io.troupe.runner.job.JobSpec;
import io.troupe.runner.jvm.ClassPath;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What the release's {@code mpirun} and {@code mpiexec} run: {@code troupe run} in Open MPI's words. */
@Command(
        name = "mpirun",
        description = "Run a Java program on this host, with the options of Open MPI's mpirun.",
        sortOptions = false)
public final class MpirunCommand implements Callable<Integer> {
    /** Options on placement and on Open MPI's components, by how many values they take. Each has one dash or two. */
    private static final List<String> IGNORED = List.of(
            "oversubscribe nooversubscribe allow-run-as-root report-bindings display-map display-allocation"
                    + " use-hwthread-cpus bind-to-core bind-to-socket bycore bynode byslot pernode quiet verbose",
            "map-by rank-by bind-to cpu-set cpu-list cpus-per-proc cpus-per-rank npernode npersocket ppn N"
                    + " rankfile display prefix tune",
            "mca gmca prtemca pmixmca");

    @Option(
            names = {"-n", "-np", "--np", "--n", "-c"},
            paramLabel = "N",
            converter = Converters.Ranks.class,
            description = "The number of ranks. Default: the slots of the host list, or else one for each core.")
    private @Nullable Integer ranks;

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Set an environment variable for the ranks.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = {"--tag-output", "-tag-output"},
            description = "Start each line of output with its rank.")
    private boolean tagOutput;

    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "SECONDS",
            converter = Converters.TimeLimit.class,
            description = "End the job after this long.")
    private @Nullable Duration timeout;

    @Option(
            names = {"-H", "--host", "-host", "--hosts", "-hosts"},
            split = ",",
            paramLabel = "HOST[:SLOTS]",
            description = "May name only this host.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile", "-f"},
            paramLabel = "FILE",
            description = "May name only this host.")
    private @Nullable Path hostFile;

    @Parameters(arity = "1..*", paramLabel = "java [OPTION ...] CLASS|-jar JAR [ARG ...]", hideParamSyntax = true)
    private List<String> command = new ArrayList<>();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private MpirunCommand() {}

    /** The command, with the options that it accepts and ignores. */
    public static CommandLine commandLine() {
        CommandLine line = new CommandLine(new MpirunCommand());
        for (int values = 0; values < IGNORED.size(); values++) {
            for (String name : IGNORED.get(values).split(" ", -1)) {
                line.getCommandSpec()
                        .addOption(OptionSpec.builder("--" + name, "-" + name)
                                .arity(Integer.toString(values))
                                .type(values == 0 ? boolean.class : String[].class)
                                .hidden(true)
                                .build());
            }
        }
        // Or an unknown -name would be read as -n ame.
        return line.setPosixClusteredShortOptionsAllowed(false);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        int slots = HostList.localSlots(hostEntries());
        Map<String, String> environment = environment();
        JavaCommandLine java =
                JavaCommandLine.parse(command, environment.getOrDefault("CLASSPATH", ClassPath.userDefault()));
        noteIgnoredOptions(spec.commandLine());
        int offered = slots > 0 ? slots : Runtime.getRuntime().availableProcessors();
        int size = ranks != null ? ranks : Math.min(offered, JobSpec.MAX_SIZE);
        return new Job(new JobSpec(
                        size,
                        java.program(),
                        java.jvm(),
                        environment,
                        Optional.ofNullable(timeout),
                        tagOutput,
                        false,
                        Optional.empty()))
                .run();
    }

    private List<String> hostEntries() {
        List<String> entries = new ArrayList<>(hosts);
        if (hostFile != null) {
            try {
                entries.addAll(Files.readAllLines(hostFile));
            } catch (IOException e) {
                throw new UsageException("cannot read the host file: " + e);
            }
        }
        return entries;
    }

    /** Ranks inherit the whole environment, so a name without a value needs nothing done. */
    private Map<String, String> environment() {
        Map<String, String> environment = new LinkedHashMap<>();
        for (String export : exports) {
            int equals = export.indexOf('=');
            if (equals > 0) {
                environment.put(export.substring(0, equals), export.substring(equals + 1));
            }
        }
        return environment;
    }

    private static void noteIgnoredOptions(CommandLine line) {
        List<String> ignored = line.getParseResult().matchedOptions().stream()
                .filter(OptionSpec::hidden)
                .map(OptionSpec::longestName)
                .distinct()
                .toList();
        if (!ignored.isEmpty()) {
            System.err.println("troupe: ignoring options that mean nothing here: " + String.join(" ", ignored));
        }
    }
}
