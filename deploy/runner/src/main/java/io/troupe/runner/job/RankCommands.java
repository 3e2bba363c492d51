package io.troupe.runner.job;

import io.troupe.runner.node.Secret;
import io.troupe.runner.rank.RankMain;
import io.troupe.runner.rank.RunnerLauncher;
import io.troupe.runner.trace.Timeline;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line and environment of each rank of a job. */
final class RankCommands {
    static final String SHARED_MEMORY_KEY = "troupe.shm.directory";

    private final JobSpec spec;
    private final Workspace workspace;
    private final @Nullable Timeline timeline;
    private final String secret = Secret.random();

    RankCommands(JobSpec spec, Workspace workspace, @Nullable Timeline timeline) {
        this.timeline = timeline;
        this.spec = spec;
        this.workspace = workspace;
    }

    ProcessBuilder of(int rank) {
        JobSpec.RankSpec own = spec.rank(rank);
        List<String> options = new ArrayList<>();

        properties(rank).forEach((key, value) -> options.add("-D" + key + "=" + value));

        List<String> command = new ArrayList<>(own.jvm().command(spec.size(), own.directory(), options));
        command.add(RankMain.class.getName());
        command.add(own.program().mainClass());
        command.addAll(own.program().arguments());

        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(own.directory().toAbsolutePath().toFile())
                .redirectErrorStream(spec.streams().merged())
                .redirectInput(
                        spec.streams().inputRank().orElse(-1) == rank
                                ? Redirect.INHERIT
                                : Redirect.from(new File("/dev/null")));
        Map<String, String> environment = builder.environment();
        environment.putAll(own.environment());
        environment.put("TROUPE_RANK", Integer.toString(rank));
        environment.put("TROUPE_SIZE", Integer.toString(spec.size()));
        // Not a property: any user can read a command line.
        environment.put("TROUPE_SECRET", secret);
        return builder;
    }

    private Map<String, Object> properties(int rank) {
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put("troupe.node.rank", rank);
        properties.put("troupe.node.size", spec.size());
        properties.put("troupe.node.elastic", spec.isElastic());
        properties.put("troupe.node.launcher", RunnerLauncher.class.getName());
        // The runner gives the verdicts: it sees a rank end, and kills one that freezes. A vote among the ranks would
        // down the healthy one of two, and with no provider at all they would give up on one that is only slow.
        properties.put("akka.cluster.downing-provider-class", "akka.cluster.NoDowning");
        if (timeline != null) {
            properties.put(RunnerLauncher.TRACE, timeline.ringOf(rank));
        }
        properties.put(RankMain.RUNNER_PID, ProcessHandle.current().pid());
        properties.put(RankMain.GRACE_MILLIS, spec.gracePeriod().toMillis());
        properties.put(RankMain.SOCKET, workspace.socket(rank));
        workspace.sharedMemory().ifPresent(directory -> {
            properties.put(SHARED_MEMORY_KEY, directory);
            properties.put(RankMain.SHARED_MEMORY, directory);
        });
        return properties;
    }
}
