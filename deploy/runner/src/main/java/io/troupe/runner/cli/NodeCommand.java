package io.troupe.runner.cli;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.troupe.runner.jvm.ClassPath;
import io.troupe.runner.jvm.Release;
import io.troupe.runner.node.Addresses;
import io.troupe.runner.node.FailureReporter;
import io.troupe.runner.node.MemberStatus;
import io.troupe.runner.node.Network;
import io.troupe.runner.node.NodeIdentity;
import io.troupe.runner.node.Secret;
import io.troupe.runner.rank.UncaughtExceptions;
import io.troupe.runner.util.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code troupe node}. The program runs in this JVM, so a container's limits and signals reach it directly. */
@Command(name = "node", description = "Run one rank of a job that spans hosts.", sortOptions = false)
public final class NodeCommand implements Callable<Integer> {

    private static final String JOIN_TIMEOUT = "troupe.join-timeout";
    private static final String SECRET_FILE = "troupe.node.secret-file";

    @Option(
            names = "--rank",
            paramLabel = "R",
            description = "This node's rank. Default: TROUPE_RANK, JOB_COMPLETION_INDEX or SLURM_PROCID.")
    private @Nullable Integer rank;

    @Option(
            names = "--size",
            paramLabel = "N",
            description = "The number of ranks. Default: TROUPE_SIZE, or Slurm's number of tasks.")
    private @Nullable Integer size;

    @Option(
            names = "--seed",
            paramLabel = "HOST[:PORT]",
            description = "Where rank 0 listens; the port is 25520 unless given."
                    + " Default: TROUPE_SEED, or the first of Slurm's nodes.")
    private @Nullable String seed;

    @Option(
            names = "--elastic",
            description = "Be a member of an ElasticLoop. With --rank and --size, one of those that begin it;"
                    + " otherwise join the running loop through --seed, which is any member's address.")
    private boolean elastic;

    @Option(
            names = "--restarts",
            paramLabel = "N",
            defaultValue = "${env:SLURM_RESTART_COUNT:-0}",
            description = "How often this member has been started before. If ever, it only joins a running loop."
                    + " Default: SLURM_RESTART_COUNT, or 0.")
    private int restarts;

    @Option(
            names = "--bind",
            paramLabel = "HOST[:PORT]",
            defaultValue = "${env:TROUPE_BIND}",
            description = "The address to listen on. Default: TROUPE_BIND, or the one that leads to the seed.")
    private @Nullable String bind;

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            defaultValue = "${env:TROUPE_ADVERTISE}",
            description = "The address at which others reach this node. Default: TROUPE_ADVERTISE, or the bound one.")
    private @Nullable String advertise;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "${env:TROUPE_PORT}",
            description = "Akka's port; the links use the next."
                    + " Default: TROUPE_PORT, or the seed's port plus twice the rank.")
    private @Nullable Integer port;

    @Option(
            names = "--join-timeout",
            paramLabel = "DURATION",
            defaultValue = "${env:TROUPE_JOIN_TIMEOUT}",
            converter = Converters.TimeLimit.class,
            description = "How long to wait for the other ranks. Default: TROUPE_JOIN_TIMEOUT, or troupe.join-timeout.")
    private @Nullable Duration joinTimeout;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            defaultValue = "${env:TROUPE_SECRET_FILE}",
            description = "Holds the job's secret. Default: TROUPE_SECRET_FILE, TROUPE_SECRET, or ~/.troupe-secret.")
    private @Nullable Path secretFile;

    @Option(
            names = "--termination-log",
            paramLabel = "FILE",
            defaultValue = "${env:TROUPE_TERMINATION_LOG}",
            description = "Also write the reason for a failure here. Default: TROUPE_TERMINATION_LOG.")
    private @Nullable Path terminationLog;

    @Mixin
    private GracePeriodOption gracePeriod = new GracePeriodOption();

    /** bin/troupe asks first, so that the program's classes are the JVM's own, as under the java command. */
    @Option(names = "--print-classpath", hidden = true)
    private boolean printClassPath;

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Override
    public Integer call() throws InterruptedException {
        FailureReporter reporter = new FailureReporter(Optional.ofNullable(terminationLog));
        try {
            if (printClassPath) {
                System.out.println(
                        Release.current().forRank(program.classPath(), false).optionIn(Path.of("")));
                return ExitCode.OK;
            }
            NodeIdentity identity = elastic
                    ? NodeIdentity.ofMember(rank, size, seed, restarts > 0, System.getenv())
                    : NodeIdentity.of(rank, size, seed, System.getenv());
            configure(identity);
            program.program()
                    .run(
                            uncaught -> reporter.report(identity.rank(), uncaught),
                            uncaught ->
                                    elastic ? MemberStatus.of(identity, uncaught) : UncaughtExceptions.status(uncaught),
                            gracePeriod.value());
            return ExitCode.OK;
        } catch (UsageException | ConfigException e) {
            reporter.report(String.valueOf(e.getMessage()));
            return ExitCode.USAGE;
        } catch (IOException e) {
            reporter.report(String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    private void configure(NodeIdentity identity) throws IOException, InterruptedException {
        ClassPath missing = program.classPath().without(ClassPath.ofThisJvm());
        if (!missing.entries().isEmpty()) {
            Thread.currentThread().setContextClassLoader(missing.loader(ClassLoader.getSystemClassLoader()));
        }
        program.properties().forEach(System::setProperty);
        System.setProperty("troupe.node.rank", Integer.toString(identity.rank()));
        System.setProperty("troupe.node.size", Integer.toString(identity.size()));
        System.setProperty("troupe.node.elastic", Boolean.toString(elastic));
        if (elastic) {
            System.setProperty("troupe.node.launcher", MemberStatus.class.getName());
        }
        if (joinTimeout != null) {
            System.setProperty(JOIN_TIMEOUT, joinTimeout.toMillis() + "ms");
        }
        Optional<Path> secret = secretFile(identity);
        if (identity.slurmStep().isPresent() && identity.size() > 1) {
            secret = Optional.of(Secret.fileOfStep(identity.slurmStep().get(), secret, System.getenv("TROUPE_SECRET")));
        }
        secret.ifPresent(file -> System.setProperty(SECRET_FILE, file.toString()));

        Duration patience =
                joinTimeout != null ? joinTimeout : ConfigFactory.load().getDuration(JOIN_TIMEOUT);
        Addresses addresses = Addresses.of(
                identity,
                Optional.ofNullable(bind),
                Optional.ofNullable(advertise),
                Optional.ofNullable(port),
                Network.retryingFor(patience));
        (elastic ? addresses.ofMember() : addresses).properties().forEach(System.getProperties()::putIfAbsent);
        ConfigFactory.invalidateCaches();
    }

    /** Empty if no secret is needed, or it is in the environment. */
    private Optional<Path> secretFile(NodeIdentity identity) {
        if (secretFile != null) {
            return Optional.of(secretFile);
        }
        String configured = System.getProperty(SECRET_FILE, "");
        if (!configured.isEmpty()) {
            return Optional.of(Path.of(configured));
        }
        if ((identity.size() == 1 && !elastic) || System.getenv("TROUPE_SECRET") != null) {
            return Optional.empty();
        }
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return Optional.of(Secret.fileOfUser(Path.of(home)));
    }
}
