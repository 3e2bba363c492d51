package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.wire.Peer;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * A rank's running totals. They are kept under the progress lock, and any thread may read them.
 *
 * <p>Waiting is sampled. Charging a call to the peer that ended it would blame the last round's partner for a straggler in
 * the first, and would show nothing while the call is stuck.
 */
public final class Statistics implements CallObserver {
    /** Peers past this many share one total. */
    private static final int MAX_PEERS = 128;

    public static final int OTHER_PEERS = -1;

    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(10);
    private static final Duration CENSUS_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_SAMPLED_CALLS = 64;

    /** Told of each new total and of each call's time, under the lock. */
    public interface Listener {
        void onCalls(Sort sort, Totals totals);

        /** A call has ended after this long. */
        void onLatency(Sort sort, long nanos);

        /** Comes soon after calls have ended, and again for as long as it returns false. */
        boolean flush();

        void onPeer(int worldRank, AtomicLong waitedNanos);
    }

    public record Sort(String kind, boolean failed) {}

    public record Totals(AtomicLong calls, AtomicLong bytes, AtomicLong nanos) {}

    /** Links and queues at one moment. */
    public record Census(
            Map<LinkKind, Long> links,
            long receivedBytes,
            long resumptions,
            long lostPeers,
            int calls,
            long unsent,
            long unmatched) {}

    private final LocalRank rank;
    private final Listener listener;
    private final Map<Sort, Totals> totals = new HashMap<>();
    private final Map<Integer, AtomicLong> waitedNanos = new HashMap<>();
    private final Set<ChannelOperation> inProgress = new LinkedHashSet<>();
    private boolean sampling;
    private long sampledNanos;
    private volatile Census census = new Census(Map.of(), 0, 0, 0, 0, 0, 0);

    public Statistics(LocalRank rank, Listener listener) {
        this.rank = rank;
        this.listener = listener;
    }

    /** From any thread: its next call is counted. It goes on until the rank departs. */
    public void start() {
        rank.calls().observe(this);
        rank.progress().execute(this::takeCensus);
    }

    public Census census() {
        return census;
    }

    @Override
    public long started(ChannelOperation call) {
        long now = System.nanoTime();
        inProgress.add(call);
        if (!sampling) {
            sampledNanos = now;
            sampling = later(SAMPLE_INTERVAL, this::sample);
        }
        return now;
    }

    @Override
    public void ended(ChannelOperation call, long startedNanos) {
        inProgress.remove(call);
        long nanos = System.nanoTime() - startedNanos;
        Sort ofCall = new Sort(call.kind(), call.failure() != null);
        listener.onLatency(ofCall, nanos);
        Totals sums = totals.computeIfAbsent(ofCall, sort -> {
            Totals fresh = new Totals(new AtomicLong(), new AtomicLong(), new AtomicLong());
            listener.onCalls(sort, fresh);
            return fresh;
        });
        sums.bytes().addAndGet(call.bytes());
        sums.nanos().addAndGet(nanos);
        sums.calls().incrementAndGet();
    }

    private void sample() {
        long now = System.nanoTime();
        long elapsed = now - sampledNanos;
        BitSet awaited = new BitSet();
        inProgress.stream()
                .limit(MAX_SAMPLED_CALLS)
                .filter(call -> !call.waitsForAny())
                .forEach(call -> call.waitingFor()
                        .forEach(member -> awaited.set(call.channel().members().worldRank(member))));
        awaited.clear(rank.rank());
        awaited.stream().forEach(peer -> waitedFor(peer).addAndGet(elapsed));
        sampledNanos = now;
        boolean flushed = listener.flush();
        sampling = !(flushed && inProgress.isEmpty()) && later(SAMPLE_INTERVAL, this::sample);
    }

    private AtomicLong waitedFor(int peer) {
        boolean hasOwn = waitedNanos.size() < MAX_PEERS || waitedNanos.containsKey(peer);
        return waitedNanos.computeIfAbsent(hasOwn ? peer : OTHER_PEERS, key -> {
            AtomicLong fresh = new AtomicLong();
            listener.onPeer(key, fresh);
            return fresh;
        });
    }

    private void takeCensus() {
        List<Peer> peers = rank.peers().connected();
        census = new Census(
                peers.stream()
                        .map(Peer::linkKind)
                        .filter(Objects::nonNull)
                        .collect(Collectors.groupingBy(kind -> kind, Collectors.counting())),
                rank.peers().receivedBytes(),
                rank.peers().resumptions(),
                rank.detector().losses().size(),
                inProgress.size(),
                peers.stream().mapToLong(Peer::unsent).sum(),
                rank.channels().stream()
                        .mapToLong(channel -> channel.messages().matcher().held())
                        .sum());
        later(CENSUS_INTERVAL, this::takeCensus);
    }

    private boolean later(Duration delay, Runnable task) {
        boolean running = !rank.departure().hasBegun();
        if (running) {
            rank.after(delay, task);
        }
        return running;
    }
}
