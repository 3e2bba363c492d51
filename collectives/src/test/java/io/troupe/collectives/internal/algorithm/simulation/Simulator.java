package io.troupe.collectives.internal.algorithm.simulation;

import io.troupe.collectives.internal.algorithm.model.Rendezvous;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Times real schedules under a latency-and-bandwidth model, in nanoseconds. A message passes through its sender's core,
 * between hosts through the two hosts' network links, and through its receiver's core. Each of those serves one message
 * at a time, and the next can start once a chunk has passed. Within a host, a block that is sent to several ranks in a row is copied once. A message that its credit does not cover first waits for
 * its receive and a round trip. The switch is never the limit, and every rank has a core.
 */
final class Simulator {
    private record Medium(double latency, double perMessage) {}

    private static final Medium SHARED_MEMORY = new Medium(200, 100);
    private static final double NETWORK_PER_MESSAGE = 2_000;
    private static final double COPY_PER_BYTE = 0.05;
    private static final double REDUCE_PER_BYTE = 0.05;
    private static final double LOCAL_STEP = 20;
    private static final long EAGER_LIMIT = 64 * 1024;
    private static final long NETWORK_EAGER_LIMIT = 8 << 20;
    private static final long NETWORK_CREDIT = 64 << 20;
    private static final long LEAST_MULTICAST = 1024;
    private static final long CHUNK = 64 * 1024;

    private record Event(double time, long order, Runnable action) {}

    /** When the first chunk and the last of a message have passed some point. */
    private record Passage(double first, double last) {
        Passage after(double delay) {
            return new Passage(first + delay, last + delay);
        }
    }

    private static final class Resource {
        private double freeAt;

        Passage serve(Passage offered, double fixed, double perByte, long bytes) {
            double start = Math.max(offered.first(), freeAt) + fixed;
            double chunk = Math.min(bytes, CHUNK) * perByte;
            freeAt = start + bytes * perByte;
            return new Passage(start + chunk, Math.max(freeAt, offered.last() + chunk));
        }
    }

    private static final class Rank {
        private final List<Step> steps;
        private final Host host;
        private final Resource core = new Resource();
        private final Deque<Completion> unawaited = new ArrayDeque<>();
        private Write latest = new Write(Block.EMPTY);
        private int next;
        private boolean waiting;
        private double awaitedAt;

        Rank(Schedule schedule, Host host) {
            this.steps = schedule.steps();
            this.host = host;
        }
    }

    /** When one side of a message is done, once that is known. */
    private static final class Completion {
        private double time = Double.NaN;
    }

    /** The copying of a block out of its sender's memory, which some messages share. */
    private static final class Write {
        private final Block block;
        private boolean done;

        Write(Block block) {
            this.block = block;
        }
    }

    private record Host(Resource out, Resource in) {}

    private static final class Message {
        private final Completion ofSend = new Completion();
        private final Completion ofReceive = new Completion();
        private Write write = new Write(Block.EMPTY);
        private long bytes;
        private boolean sent;
        private boolean expected;
        private boolean reduces;
        private @Nullable Passage arrival;
    }

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingDouble(Event::time).thenComparingLong(Event::order));
    private final List<Rank> ranks = new ArrayList<>();
    private final Rendezvous<Message> rendezvous;
    private final Medium betweenHosts;
    private final double portPerByte;
    private long eventCount;
    private double now;

    private Simulator(List<Schedule> schedules, List<Integer> hostOfRank, Network network) {
        betweenHosts = new Medium(network.latency(), NETWORK_PER_MESSAGE);
        portPerByte = network.perByte();
        rendezvous = new Rendezvous<>(schedules.size());
        Map<Integer, Host> hosts = new HashMap<>();
        for (Schedule schedule : schedules) {
            int rank = ranks.size();
            Host host = hosts.computeIfAbsent(hostOfRank.get(rank), id -> new Host(new Resource(), new Resource()));
            ranks.add(new Rank(schedule, host));
            at(0, () -> advance(rank));
        }
    }

    /** From when all ranks enter together until the last one leaves. */
    static double nanos(List<Schedule> schedules, List<Integer> hostOfRank, Network network) {
        Simulator simulator = new Simulator(schedules, hostOfRank, network);
        while (!simulator.events.isEmpty()) {
            Event event = simulator.events.remove();
            simulator.now = event.time();
            event.action().run();
        }
        if (simulator.ranks.stream().anyMatch(rank -> rank.next < rank.steps.size())) {
            throw new IllegalStateException("the schedules deadlock");
        }
        return simulator.now;
    }

    private void advance(int index) {
        Rank rank = ranks.get(index);
        for (; rank.next < rank.steps.size(); rank.next++) {
            Step step = rank.steps.get(rank.next);
            if (step instanceof Step.Await await) {
                rank.awaitedAt = Math.max(rank.awaitedAt, rank.core.freeAt);
                rank.waiting = true;
                rank.latest = new Write(Block.EMPTY);
                resumeIfAwaited(index, await);
                return;
            } else if (step instanceof Step.Send send) {
                send(index, send.peer(), send.from());
            } else if (step instanceof Step.Receive receive) {
                receive(receive.peer(), index, /* reduces= */ false);
            } else if (step instanceof Step.ReceiveReduce receive) {
                receive(receive.peer(), index, /* reduces= */ true);
            } else if (step instanceof Step.Reduce reduce) {
                rank.core.serve(
                        atOnce(), LOCAL_STEP, REDUCE_PER_BYTE, reduce.into().bytes());
            } else {
                rank.core.serve(
                        atOnce(),
                        LOCAL_STEP,
                        COPY_PER_BYTE,
                        ((Step.Copy) step).into().bytes());
            }
        }
        at(rank.core.freeAt, () -> {});
    }

    private void resumeIfAwaited(int index, Step.Await await) {
        Rank rank = ranks.get(index);
        while (rank.unawaited.size() > await.exceptLatest() && !Double.isNaN(rank.unawaited.element().time)) {
            rank.awaitedAt = Math.max(rank.awaitedAt, rank.unawaited.remove().time);
        }
        if (rank.unawaited.size() <= await.exceptLatest()) {
            rank.waiting = false;
            rank.next++;
            at(rank.awaitedAt, () -> advance(index));
        }
    }

    private long eagerLimit(int from, int to) {
        return medium(from, to).equals(SHARED_MEMORY)
                ? EAGER_LIMIT
                : Math.max(1 << 20, Math.min(NETWORK_EAGER_LIMIT, NETWORK_CREDIT / (ranks.size() - 1)));
    }

    private void send(int from, int to, Block block) {
        Message message = meet(from, to, /* isSend= */ true);
        Rank sender = ranks.get(from);
        long bytes = block.bytes();
        if (bytes <= LEAST_MULTICAST || !sender.latest.block.equals(block)) {
            sender.latest = new Write(block);
        }
        message.write = sender.latest;
        message.bytes = bytes;
        message.sent = true;
        if (bytes <= eagerLimit(from, to)) {
            transmit(from, to, message);
        } else if (message.expected) {
            at(now + 2 * medium(from, to).latency(), () -> transmit(from, to, message));
        }
    }

    private void receive(int from, int to, boolean reduces) {
        Message message = meet(from, to, /* isSend= */ false);
        message.expected = true;
        message.reduces = reduces;
        if (message.arrival != null) {
            consume(from, to, message, atOnce());
        } else if (message.sent && message.bytes > eagerLimit(from, to)) {
            at(now + 2 * medium(from, to).latency(), () -> transmit(from, to, message));
        }
    }

    private Message meet(int from, int to, boolean isSend) {

        Message fresh = new Message();
        Message message = Objects.requireNonNullElse(rendezvous.offer(from, to, isSend, fresh), fresh);
        ranks.get(isSend ? from : to).unawaited.add(isSend ? message.ofSend : message.ofReceive);
        return message;
    }

    private void transmit(int from, int to, Message message) {
        Medium medium = medium(from, to);
        Rank sender = ranks.get(from);
        boolean copies = !(message.write.done && medium.equals(SHARED_MEMORY));
        Passage written = sender.core.serve(atOnce(), medium.perMessage(), copies ? COPY_PER_BYTE : 0, message.bytes);
        if (medium.equals(SHARED_MEMORY)) {
            message.write.done = true;
            finishOne(from, message.ofSend, written.last());
            arrive(from, to, message, written.after(medium.latency()));
            return;
        }
        Passage departed = sender.host.out().serve(written, 0, portPerByte, message.bytes);
        finishOne(from, message.ofSend, (message.bytes <= EAGER_LIMIT ? written : departed).last());
        // The two links carry a chunk at the same time, not one after the other.
        Passage offered = departed.after(-Math.min(message.bytes, CHUNK) * portPerByte);
        at(offered.first(), () -> {
            Passage entered = ranks.get(to).host.in().serve(offered, 0, portPerByte, message.bytes);
            arrive(from, to, message, entered.after(medium.latency()));
        });
    }

    private void arrive(int from, int to, Message message, Passage arrival) {
        at(arrival.first(), () -> {
            message.arrival = arrival;
            if (message.expected) {
                consume(from, to, message, arrival);
            }
        });
    }

    private void consume(int from, int to, Message message, Passage arrival) {
        double perByte = COPY_PER_BYTE + (message.reduces ? REDUCE_PER_BYTE : 0);
        finishOne(
                to,
                message.ofReceive,
                ranks.get(to)
                        .core
                        .serve(arrival, medium(from, to).perMessage(), perByte, message.bytes)
                        .last());
    }

    private void finishOne(int index, Completion completion, double time) {
        Rank rank = ranks.get(index);
        completion.time = time;
        if (rank.waiting) {
            resumeIfAwaited(index, (Step.Await) rank.steps.get(rank.next));
        }
    }

    private Medium medium(int from, int to) {
        return ranks.get(from).host.equals(ranks.get(to).host) ? SHARED_MEMORY : betweenHosts;
    }

    private Passage atOnce() {
        return new Passage(now, now);
    }

    private void at(double time, Runnable action) {
        events.add(new Event(Math.max(time, now), eventCount++, action));
    }
}
