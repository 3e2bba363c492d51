package io.troupe.runtime.internal.cluster.launch;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.settings.Keys;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An exchange for ranks that share an address and a secret. Rank 0 listens there until each of the others has sent its
 * string, and answers with all of them. The connections have mutual TLS from the secret.
 *
 * <p>The answer is a count and that many strings, or a count of zero and why there are none.
 */
final class SeedExchange implements NodePool.Allgather {
    private static final int BACKLOG = 1024;
    private static final int HANDSHAKE_MILLIS = 10_000;
    private static final long RETRY_MILLIS = 100;

    /** More are closed at once, and a real rank dials again. */
    private static final int MOST_HANDSHAKES = 128;

    private record Arrival(Introduction introduction, Socket socket) {}

    private final JoinRequest wish;
    private final Seed seed;
    private final String bindHost;
    private final JobTls tls;
    private final Duration timeout;

    SeedExchange(JoinRequest wish, Seed seed, String bindHost, JobSecret secret, Duration timeout) {
        this.wish = wish;
        this.seed = seed;
        this.bindHost = bindHost;
        this.tls = new JobTls(secret);
        this.timeout = timeout;
    }

    @Override
    public List<String> of(String mine) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        return wish.rank().orElseThrow() == 0 ? gather(mine, deadlineNanos) : ask(mine, deadlineNanos);
    }

    private List<String> gather(String mine, long deadlineNanos) throws InterruptedException {
        Map<Integer, Arrival> ranks = new TreeMap<>();
        BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
        Set<Socket> accepted = ConcurrentHashMap.newKeySet();
        CompletableFuture<Void> accepting = CompletableFuture.completedFuture(null);
        try {
            // The port is closed before any rank is answered, so a rank's next call finds this rank's next.
            try (ServerSocket port = new ServerSocket()) {
                port.bind(new InetSocketAddress(bindHost, seed.port()), BACKLOG);
                accepting = CompletableFuture.runAsync(
                        () -> accept(port, accepted, arrivals), NodeSystems.newThread("troupe-seed"));
                while (ranks.size() < wish.size() - 1) {
                    Arrival arrival = arrivals.poll(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
                    if (arrival == null) {
                        throw timedOut(missing(ranks.keySet()));
                    }
                    admit(arrival, ranks);
                }
            } catch (IOException e) {
                throw new TroupeException(
                        Reason.IO,
                        -1,
                        "rank 0 cannot listen on " + bindHost + ":" + seed.port()
                                + " (troupe.node.seed, troupe.node.bind-host): " + e.getMessage(),
                        e);
            } finally {
                accepting.join();
            }
            List<String> all = Stream.concat(
                            Stream.of(mine), ranks.values().stream().map(each -> each.introduction.text()))
                    .toList();
            ranks.values().forEach(each -> answer(each, all.size(), all));
            return all;
        } finally {
            accepted.forEach(SeedExchange::close);
        }
    }

    /** Of two that claim one rank the later stays, since it is most likely the earlier's replacement. */
    private void admit(Arrival arrival, Map<Integer, Arrival> ranks) {
        Introduction claim = arrival.introduction;
        if (claim.size() != wish.size()) {
            answer(
                    arrival,
                    0,
                    List.of("the ranks disagree on the size: " + claim.size() + " here, " + wish.size()
                            + " on rank 0"));
            return;
        }
        Arrival earlier = ranks.put(claim.rank(), arrival);
        if (earlier != null) {
            answer(earlier, 0, List.of(claim.node() + " has also claimed rank " + claim.rank()));
        }
    }

    private String missing(Set<Integer> came) {
        int first = IntStream.range(1, wish.size())
                .filter(rank -> !came.contains(rank))
                .findFirst()
                .orElseThrow();
        return (came.size() + 1) + " of " + wish.size() + " ranks came to the seed " + seed
                + " with its secret; the first that is missing is rank " + first;
    }

    private void accept(ServerSocket port, Set<Socket> accepted, Queue<Arrival> arrivals) {
        Semaphore handshakes = new Semaphore(MOST_HANDSHAKES);
        while (!port.isClosed()) {
            try {
                Socket socket = port.accept();
                if (!handshakes.tryAcquire()) {
                    close(socket);
                    continue;
                }
                accepted.add(socket);
                NodeSystems.newThread("troupe-seed").execute(() -> {
                    try {
                        socket.setSoTimeout(HANDSHAKE_MILLIS);
                        Socket secured = tls.secure(socket, false);
                        arrivals.add(new Arrival(
                                Introduction.parse(new DataInputStream(secured.getInputStream()).readUTF()), secured));
                    } catch (IOException | IllegalArgumentException stranger) {
                        close(socket);
                        accepted.remove(socket);
                    } finally {
                        handshakes.release();
                    }
                });
            } catch (IOException closedOrOutOfSockets) {
                LockSupport.parkNanos(port.isClosed() ? 0 : TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
            }
        }
    }

    private static void answer(Arrival to, int count, List<String> strings) {
        try {
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(to.socket.getOutputStream()));
            out.writeInt(count);
            for (String string : strings) {
                out.writeUTF(string);
            }
            out.flush();
        } catch (IOException gone) {
            // The join will name it as missing.
        }
    }

    private List<String> ask(String mine, long deadlineNanos) throws InterruptedException {
        String trouble = "it did not answer, so it still waits for other ranks";
        for (long left = timeout.toNanos(); left > 0; left = deadlineNanos - System.nanoTime()) {
            try {
                seed.awaitListening(Duration.ofNanos(left));
            } catch (IOException unreached) {
                throw timedOut(
                        "rank 0 is missing: its address, the seed " + seed + ", cannot be reached (" + unreached + ")");
            }
            // A channel's socket, unlike a plain one, can be interrupted.
            try (Socket socket = SocketChannel.open().socket()) {
                socket.connect(new InetSocketAddress(seed.host(), seed.port()), HANDSHAKE_MILLIS);
                socket.setSoTimeout((int) Math.min(
                        Integer.MAX_VALUE,
                        Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime()))));
                return swap(tls.secure(socket, true), mine);
            } catch (IOException failed) {
                if (failed.getCause() instanceof CertificateException) {
                    throw wish.failure(Reason.MISMATCH, "the seed " + seed + " has another secret");
                }
                trouble = failed instanceof SocketTimeoutException
                        ? trouble
                        : "it closed the connection (" + failed + ")";
            }
            Thread.sleep(RETRY_MILLIS);
        }
        throw timedOut("the seed " + seed + " listens, but " + trouble);
    }

    private List<String> swap(Socket socket, String mine) throws IOException {
        new DataOutputStream(socket.getOutputStream()).writeUTF(mine);
        DataInputStream in = new DataInputStream(socket.getInputStream());
        if (in.readInt() != wish.size()) {
            throw wish.failure(Reason.MISMATCH, in.readUTF());
        }
        List<String> all = new ArrayList<>();
        while (all.size() < wish.size()) {
            all.add(in.readUTF());
        }
        return all;
    }

    private TroupeException timedOut(String why) {
        return wish.failure(Reason.TIMEOUT, "after " + Keys.seconds(timeout) + " (troupe.join-timeout), " + why);
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing more is wanted of it.
        }
    }
}
