package io.troupe.samples.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.runtime.Status;
import io.troupe.samples.conformance.Verdict.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * Plays one case at a time on the world's first ranks. Rank 0 leads: it announces how many ranks a case needs, sends
 * them its line, and collects their verdicts. A case has a communicator and a thread of its own, so that nothing it
 * does, not even a deadlock, reaches the next.
 */
@SuppressWarnings("EnumOrdinal") // an outcome travels as a tag, and every rank runs the same build
final class Stage implements AutoCloseable {
    private static final int LEADER = 0;
    private static final int NO_MORE_CASES = 0;

    private final Communicator world;
    private final Duration timeout;
    private final ExecutorService players = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "conformance-case");
        thread.setDaemon(true);
        return thread;
    });

    Stage(Communicator world, Duration timeout) {
        this.world = world;
        this.timeout = timeout;
    }

    int ranks() {
        return world.size();
    }

    /** On rank 0: plays a vector that was read from {@code line}, and returns each rank's verdict. */
    List<Verdict> lead(Vector vector, byte[] line) {
        if (vector.ranks() > 1) {
            announce(vector.ranks());
        }
        for (int rank = 1; rank < vector.ranks(); rank++) {
            world.send(Data.of(line), rank, 0);
        }
        List<Verdict> verdicts = new ArrayList<>(List.of(play(vector)));
        for (int rank = 1; rank < vector.ranks(); rank++) {
            Status waiting = world.probe(rank, Communicator.ANY_TAG);
            verdicts.add(new Verdict(rank, Outcome.values()[waiting.tag()], new String(receive(waiting), UTF_8)));
        }
        return verdicts;
    }

    /** On rank 0: lets the other ranks return from {@link #follow}. */
    void dismiss() {
        announce(NO_MORE_CASES);
    }

    /** On the other ranks: plays their part in each case until they are dismissed. */
    void follow() {
        for (int needed = announcement(); needed != NO_MORE_CASES; needed = announcement()) {
            if (world.rank() < needed) {
                Verdict verdict = play(Vector.read(Field.parse(receive(world.probe(LEADER, 0)))));
                world.send(
                        Data.of(verdict.detail().getBytes(UTF_8)),
                        LEADER,
                        verdict.outcome().ordinal());
            }
        }
    }

    private void announce(int ranks) {
        world.bcast(new int[] {ranks}, LEADER);
    }

    private int announcement() {
        int[] ranks = new int[1];
        world.bcast(ranks, LEADER);
        return ranks[0];
    }

    private byte[] receive(Status waiting) {
        byte[] message = new byte[Math.toIntExact(waiting.bytes())];
        world.receive(Data.of(message), waiting.source(), waiting.tag());
        return message;
    }

    private Verdict play(Vector vector) {
        int rank = world.rank();
        int[] first = IntStream.range(0, vector.ranks()).toArray();
        try (Communicator ranks = world.createAmong(world.group().include(first), 0)) {
            Findings findings = new Findings();
            Future<?> playing = players.submit(() -> vector.calls().replay(ranks, findings));
            try {
                playing.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
                return Verdict.of(rank, findings);
            } catch (ExecutionException e) {
                return Verdict.of(rank, requireNonNullElse(e.getCause(), e));
            } catch (TimeoutException e) {
                return new Verdict(rank, Outcome.TIMED_OUT, "it did not end in " + timeout.toSeconds() + " s");
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("interrupted in " + vector.id(), e);
            } finally {
                playing.cancel(true);
            }
        }
    }

    @Override
    public void close() {
        players.shutdownNow();
    }
}
