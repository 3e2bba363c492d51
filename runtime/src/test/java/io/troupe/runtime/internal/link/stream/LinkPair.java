package io.troupe.runtime.internal.link.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.link.ArteryLimits;
import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor.Health;
import io.troupe.runtime.internal.link.Frames;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.progress.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Two stream links on one thread. A connection that either reports as broken is replaced, and the clock is the pair's own. */
final class LinkPair implements Clock {
    private record Timer(long atNanos, Runnable task) {}

    final Random random;
    final MemoryBudget budget = new MemoryBudget(16 << 20);
    final List<End> ends;
    final PriorityQueue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::atNanos));

    /** How many bytes each connection carries before it is reset. */
    IntSupplier lifetimes = () -> Integer.MAX_VALUE;

    /** After so many, the pair has only packets. */
    int directConnections = Integer.MAX_VALUE;

    double lossChance;
    int connections;

    private long nowNanos;
    private boolean broken;

    LinkPair(long seed, int firstChunkBytes, int secondChunkBytes) {
        random = new Random(seed);
        ends = List.of(new End(firstChunkBytes), new End(secondChunkBytes));
    }

    final class End {
        final int chunkBytes;
        final List<Health> reports = new ArrayList<>();
        Link link;

        End(int chunkBytes) {
            this.chunkBytes = chunkBytes;
        }

        void take(Connection connection) {
            if (link != null) {
                link.resume(connection);
                return;
            }
            link = new StreamLink(
                    connection, chunkBytes, new StreamLink.Context(budget, LinkPair.this, Pipe::abort), report -> {
                        reports.add(report.health());
                        broken |= report.health() == Health.BROKEN;
                    });
        }
    }

    LinkPair connect() {
        broken = false;
        if (connections++ < directConnections) {
            int[] life = {lifetimes.getAsInt()};
            List<ArrayDeque<Byte>> ways = List.of(new ArrayDeque<>(), new ArrayDeque<>());
            ends.get(0).take(new FakePipe(ways.get(0), ways.get(1), life));
            ends.get(1).take(new FakePipe(ways.get(1), ways.get(0), life));
        } else {
            ArteryLimits limits =
                    new ArteryLimits(1 + random.nextInt(300), 1 + random.nextInt(8), 1024, Duration.ofMinutes(1));
            List<PacketChannel> channels = new ArrayList<>();
            for (int other : List.of(1, 0)) {
                channels.add(new PacketChannel(
                        limits,
                        packet -> {
                            if (random.nextDouble() >= lossChance) {
                                channels.get(other).onPacket(packet);
                            }
                        },
                        () -> {}));
            }
            ends.get(0).take(channels.get(0));
            ends.get(1).take(channels.get(1));
        }
        return this;
    }

    /** Each sends so many frames, which the other checks, and waits to hear that they have arrived. */
    void converse(int frames) throws IOException {
        List<Frames> sent = ends.stream()
                .map(end -> new Frames(end.chunkBytes, end.chunkBytes))
                .toList();
        List<Frames> received = ends.stream()
                .map(end -> new Frames(end.chunkBytes, end.chunkBytes))
                .toList();
        while (!(received.stream().allMatch(series -> series.count() == frames)
                && ends.stream().allMatch(end -> end.link.isDelivered()))) {
            int side = random.nextInt(2);
            Link link = ends.get(side).link;
            Frames mine = sent.get(side);
            int offset;
            while (mine.count() < frames
                    && random.nextInt(4) > 0
                    && (offset = link.claim(mine.nextBytes())) != Link.FULL) {
                mine.write(link.outbound(), offset);
                link.commit();
            }
            link.poll((at, bytes) -> received.get(1 - side).check(link.inbound(), at, bytes), true);
            nowNanos += 5_000_000;
            runDueTimers();
            if (broken && random.nextBoolean()) {
                connect();
            }
        }
        assertThat(sent).allMatch(series -> series.count() == frames);
    }

    /** Polls, and lets time pass, until nothing moves and no timer is left. */
    void settle() throws IOException {
        for (int quiet = 0; quiet < 2 || !timers.isEmpty(); quiet++) {
            if (quiet >= 2) {
                nowNanos = Math.max(nowNanos, timers.element().atNanos);
                runDueTimers();
            }
            for (End end : ends) {
                quiet = end.link.poll((at, bytes) -> {}, true) ? -1 : quiet;
            }
        }
    }

    private void runDueTimers() {
        while (!timers.isEmpty() && timers.element().atNanos <= nowNanos) {
            timers.remove().task.run();
        }
    }

    @Override
    public long nanos() {
        return nowNanos;
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        timers.add(new Timer(nowNanos + delay.toNanos(), task));
    }

    /** Reads and writes are cut anywhere. {@code life} counts down the bytes that both ends read. */
    private final class FakePipe implements Pipe {
        private final ArrayDeque<Byte> in;
        private final ArrayDeque<Byte> out;
        private final int[] life;

        FakePipe(ArrayDeque<Byte> in, ArrayDeque<Byte> out, int[] life) {
            this.in = in;
            this.out = out;
            this.life = life;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            if (life[0] == 0) {
                throw new IOException("Connection reset");
            }
            assertThat(into.remaining()).isPositive();
            int bytes = Math.min(Math.min(life[0], 1 + random.nextInt(200)), Math.min(in.size(), into.remaining()));
            IntStream.range(0, bytes).forEach(i -> into.put(in.remove()));
            life[0] -= bytes;
            return bytes;
        }

        @Override
        public boolean write(ByteBuffer from) throws IOException {
            if (life[0] == 0) {
                throw new IOException("Broken pipe");
            }
            for (int most = random.nextInt(8) == 0 ? random.nextInt(8) : 500; most > 0 && from.hasRemaining(); most--) {
                out.add(from.get());
            }
            return !from.hasRemaining();
        }

        @Override
        public void abort() {
            life[0] = 0;
        }

        @Override
        public SocketChannel socket() {
            throw new UnsupportedOperationException("nothing here sleeps");
        }

        @Override
        public boolean mayHoldInput() {
            return false;
        }

        @Override
        public int readAwaits() {
            return SelectionKey.OP_READ;
        }

        @Override
        public int writeAwaits() {
            return SelectionKey.OP_WRITE;
        }
    }
}
