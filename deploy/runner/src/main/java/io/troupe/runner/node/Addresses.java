package io.troupe.runner.node;

import io.troupe.runner.util.UsageException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a node listens and how the others reach it.
 *
 * @param seed rank 0's Akka address, as HOST:PORT
 * @param clusterHost the host of this node's Akka address, which for rank 0 must be the seed's letter for letter
 * @param linkHost the host that the others open links to
 * @param port Akka's; the links' is the next one. With 0, both are any that are free.
 */
public record Addresses(String seed, String bindHost, String clusterHost, String linkHost, int port) {
    static final int DEFAULT_PORT = 25_520;

    private static final int PORTS_A_RANK = 2;

    /** Slurm steps take their ports from here up to where Linux starts to hand ports out. */
    private static final int FIRST_STEP_PORT = 20_000;

    private static final int STEP_PORTS = 32_768 - FIRST_STEP_PORT;

    /** Works out what the options {@code --bind}, {@code --advertise} and {@code --port} leave open. */
    public static Addresses of(
            NodeIdentity identity,
            Optional<String> bindOption,
            Optional<String> advertiseOption,
            Optional<Integer> portOption,
            Network network)
            throws IOException, InterruptedException {
        HostPort seed = HostPort.parse("--seed", identity.seed()).dialable("--seed");
        Optional<HostPort> bind = bindOption.map(text -> HostPort.parse("--bind", text));
        Optional<HostPort> advertise =
                advertiseOption.map(text -> HostPort.parse("--advertise", text).dialable("--advertise"));
        Optional<Integer> chosenPort = onePort(portOption, bind, advertise);
        int seedPort = seed.port().orElse(chosenPort.isPresent() ? DEFAULT_PORT : defaultSeedPort(identity));
        int port = port(identity.isNewcomer() && chosenPort.isEmpty() ? 0 : identity.rank(), seedPort, chosenPort);

        InetAddress seedAddress = resolveSeed(identity, seed, network);
        Optional<InetAddress> bound =
                bind.isPresent() ? Optional.of(network.resolve(bind.get().host())) : Optional.empty();
        String host;
        if (advertise.isPresent()) {
            host = advertise.get().host();
        } else if (identity.rank() == 0) {
            host = seed.host();
        } else {
            host = literal(
                    bound.isPresent() && !bound.get().isAnyLocalAddress() ? bound.get() : network.routeTo(seedAddress));
        }
        InetAddress reachedAt = network.resolve(host);
        if ((identity.size() > 1 || identity.isNewcomer()) && !meantForOneHost(seed, seedAddress, bound)) {
            requireReachable(host, reachedAt);
        }
        // An advertised address may be a router's, which cannot be bound.
        String unbound = advertise.isPresent() && !reachedAt.isLoopbackAddress() ? "0.0.0.0" : literal(reachedAt);
        // On the seed's own host, its ports are taken.
        boolean anyPort = identity.isNewcomer() && chosenPort.isEmpty() && reachedAt.equals(seedAddress);
        return new Addresses(
                seed.host() + ":" + seedPort,
                bound.map(Addresses::literal).orElse(unbound),
                identity.rank() == 0 ? seed.host() : host,
                host,
                anyPort ? 0 : port);
    }

    /** Members of an elastic job are all known by the address at which they are reached. */
    public Addresses ofMember() {
        return new Addresses(seed, bindHost, linkHost, linkHost, port);
    }

    /** The settings that {@code Troupe.init()} reads. */
    public Map<String, String> properties() {
        return Map.of(
                "troupe.node.seed", seed,
                "troupe.node.bind-host", bindHost,
                "troupe.node.advertised-host", clusterHost,
                "troupe.node.port", Integer.toString(port),
                "troupe.advertised-host", linkHost,
                "troupe.port", Integer.toString(port == 0 ? 0 : port + 1));
    }

    /** Slurm puts several jobs on one host, so each step has a run of ports that depends on its number. */
    private static int defaultSeedPort(NodeIdentity identity) {
        long needed = (long) PORTS_A_RANK * identity.size();
        long runs = Math.max(1, STEP_PORTS / needed);
        return identity.slurmStep()
                .map(step -> (int) (FIRST_STEP_PORT + needed * Math.floorMod(step.hashCode(), runs)))
                .orElse(DEFAULT_PORT);
    }

    private static Optional<Integer> onePort(
            Optional<Integer> option, Optional<HostPort> bind, Optional<HostPort> advertise) {
        List<Integer> ports = Stream.concat(
                        option.stream(),
                        Stream.concat(bind.stream(), advertise.stream())
                                .flatMap(given -> given.port().stream().boxed()))
                .distinct()
                .toList();
        if (ports.size() > 1) {
            throw new UsageException("--port, --bind and --advertise name different ports: " + ports);
        }
        return ports.stream().findFirst();
    }

    private static int port(int rank, int seedPort, Optional<Integer> chosen) {
        long port = chosen.isPresent() ? chosen.get() : seedPort + (long) PORTS_A_RANK * rank;
        if (port < 1 || port >= HostPort.MAX_PORT) {
            throw new UsageException("rank " + rank + " would listen on ports " + port + " and " + (port + 1)
                    + ", but ports go from 1 to " + HostPort.MAX_PORT + "; give another --port");
        }
        if (rank == 0 && port != seedPort) {
            throw new UsageException("rank 0 is the seed, so its port " + port + " must be the seed's, " + seedPort);
        }
        return (int) port;
    }

    private static InetAddress resolveSeed(NodeIdentity identity, HostPort seed, Network network)
            throws IOException, InterruptedException {
        try {
            return network.resolve(seed.host());
        } catch (UnknownHostException e) {
            throw new IOException(
                    "rank " + identity.rank() + " cannot find the seed, rank 0: its name " + e.getMessage(), e);
        }
    }

    /** Loopback is right if the user asked for it, and not if a host's own name merely resolves to it. */
    private static boolean meantForOneHost(HostPort seed, InetAddress seedAddress, Optional<InetAddress> bound) {
        boolean asked = seed.host().matches("localhost|127[\\d.]+|\\[.*")
                || bound.filter(InetAddress::isLoopbackAddress).isPresent();
        return asked && seedAddress.isLoopbackAddress();
    }

    private static void requireReachable(String host, InetAddress reachedAt) {
        if (reachedAt.isLoopbackAddress() || reachedAt.isAnyLocalAddress()) {
            throw new UsageException("this node would advertise " + host + " (" + reachedAt.getHostAddress()
                    + "), which other hosts cannot reach; give --advertise this host's address, or use"
                    + " --seed 127.0.0.1 for a job on one host");
        }
    }

    private static String literal(InetAddress address) {
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }
}
