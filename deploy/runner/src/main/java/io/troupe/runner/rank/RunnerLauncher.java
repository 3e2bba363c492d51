package io.troupe.runner.rank;

import akka.actor.Address;
import akka.actor.AddressFromURIString;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.Launcher;
import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runner.ipc.RunnerMessage.Kind;
import io.troupe.runner.ipc.RunnerSocket;
import io.troupe.runner.trace.CallRing;
import io.troupe.runtime.TroupeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Connects {@code Troupe.init()} to the runner. Troupe makes the instance, so what it shares with {@link RankMain} is
 * static.
 */
public final class RunnerLauncher implements Launcher {
    /** The system property that holds the path of this rank's {@link CallRing}, if the job is traced. */
    public static final String TRACE = "troupe.runner.trace";

    private static final BlockingQueue<String> seeds = new LinkedBlockingQueue<>();
    private static final Set<String> members = ConcurrentHashMap.newKeySet();
    private static volatile @Nullable RunnerSocket runner;
    private static volatile @Nullable Cluster cluster;

    static void reportTo(RunnerSocket channel) {
        runner = channel;
    }

    static void onSeed(String address) {
        seeds.add(address);
    }

    static void onMember(String address) {
        members.add(hostAndPort(address));
    }

    /** The runner saw the process end, which is surer and sooner than any failure detector. */
    static void onPeerExited(String address) {
        members.remove(hostAndPort(address));
        Cluster own = cluster;
        if (own != null) {
            own.down(AddressFromURIString.parse(address));
        }
    }

    @Override
    public Optional<String> started(ActorSystem<?> system) {
        cluster = Cluster.get(system);
        listening(system);
        try {
            return Optional.of(hostAndPort(seeds.take()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TroupeException(
                    TroupeException.Reason.INTERRUPTED, "interrupted while waiting for rank 0 to call Troupe.init()");
        }
    }

    @Override
    public void joined(Communicator world, List<Address> nodes) {
        report(RunnerMessage.of(Kind.JOINED));
    }

    @Override
    public void listening(ActorSystem<?> system) {
        Duration patience = system.settings().config().getDuration("troupe.unreachable-timeout");
        report(new RunnerMessage(Kind.LISTENING, Instant.now(), system.address().toString(), patience.toString()));
    }

    @Override
    public List<String> members() {
        return List.copyOf(members);
    }

    @Override
    public void joinedLoop() {
        report(RunnerMessage.of(Kind.JOINED));
    }

    @Override
    public void closing() {
        report(RunnerMessage.of(Kind.CLOSING));
    }

    @Override
    public Optional<Tracer> tracer() {
        String ring = System.getProperty(TRACE);
        try {
            return ring == null ? Optional.empty() : Optional.of(CallRing.open(Path.of(ring)));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot open this rank's trace", e);
        }
    }

    private static String hostAndPort(String akkaAddress) {
        Address address = AddressFromURIString.parse(akkaAddress);
        return address.getHost().orElseThrow() + ":" + address.getPort().orElseThrow();
    }

    private static void report(RunnerMessage message) {
        Objects.requireNonNull(runner, "this JVM was not started by the runner").send(message);
    }
}
