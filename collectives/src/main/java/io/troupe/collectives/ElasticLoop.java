package io.troupe.collectives;

import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.collectives.internal.elastic.LoopSpec;
import io.troupe.collectives.internal.elastic.LoopState;
import io.troupe.collectives.internal.elastic.Vectors;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.protocol.NodeId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * A loop of steps whose result has the same bits whichever machines come and go.
 *
 * <pre>{@code
 * try (ElasticLoop loop = ElasticLoop.join(12, Data.of(weights))) {
 *     while (loop.step() < 1000) {
 *         long step = loop.step();
 *         loop.sum(gradient, (shard, part) -> addGradient(weights, batch(step, shard), part));
 *         descend(weights, gradient);
 *     }
 * }
 * }</pre>
 *
 * <p>A step's work is a fixed number of <em>shards</em>, which are dealt out among the present members. The <em>state</em> is all that
 * one step leaves for the next. A shard's part must depend only on the state, the step and the shard, and the next state only on
 * the state, the step and the total. Change the state after {@code sum} and before the next {@code step()}, which is where the
 * loop may copy it to other members, or replace it with theirs.
 *
 * <p>Make one call at a time, from any thread. Once a call has thrown a {@link TroupeException} this member has left the loop.
 */
public final class ElasticLoop implements AutoCloseable {

    /** The most shards that a loop can have. */
    public static final int MAX_SHARDS = 1 << 16;

    private final LoopMember member;
    private final Executor threads;
    private final Runnable onClosed;

    /**
     * The work of one shard. It may be run again for the same step, here or on another member.
     *
     * @param <A> the type of array that is summed
     */
    @FunctionalInterface
    public interface Task<A> {
        /** Puts the shard's contribution in {@code part}, which comes zeroed and must not be kept. It must not change the state. */
        void run(int shard, A part) throws Exception;
    }

    /** A loop's number of shards, and where it keeps its checkpoint. Immutable. */
    public static final class Options {
        private static final Duration USUAL_INTERVAL = Duration.ofMinutes(1);
        private static final Duration LONGEST_INTERVAL = Duration.ofDays(100);

        private final int shards;
        private final Optional<Path> checkpoint;
        private final Duration interval;

        private Options(int shards, Optional<Path> checkpoint, Duration interval) {
            this.shards = shards;
            this.checkpoint = checkpoint;
            this.interval = interval;
        }

        /**
         * With no checkpoint. The result depends on the number of shards, which is also the most members that can share the work.
         *
         * @throws IllegalArgumentException unless there are from 1 to {@link #MAX_SHARDS}
         */
        public static Options of(int shards) {
            if (shards < 1 || shards > MAX_SHARDS) {
                throw new IllegalArgumentException(
                        "a loop must have from 1 to " + MAX_SHARDS + " shards, not " + shards);
            }
            return new Options(shards, Optional.empty(), USUAL_INTERVAL);
        }

        /** As {@link #checkpoint(Path, Duration)}, once a minute. */
        public Options checkpoint(Path file) {
            return checkpoint(file, USUAL_INTERVAL);
        }

        /**
         * One member saves the state in this file at this interval. If the file exists and no member is
         * running the loop, the loop resumes from it. All members should see the same file.
         *
         * @throws IllegalArgumentException unless the interval is from 0 to 100 days, and the path has a file name
         */
        public Options checkpoint(Path file, Duration interval) {
            if (interval.isNegative() || interval.compareTo(LONGEST_INTERVAL) > 0) {
                throw new IllegalArgumentException(
                        "a checkpoint's interval must be from 0 to 100 days, not " + interval);
            }
            if (file.toAbsolutePath().getFileName() == null) {
                throw new IllegalArgumentException("a checkpoint needs the path of a file, not " + file);
            }
            return new Options(shards, Optional.of(file), interval);
        }

        LoopSpec spec(String name, int size, boolean fixed, LoopState state, Supplier<Optional<List<NodeId>>> seeds) {
            return new LoopSpec(name, size, fixed, shards, state, checkpoint, interval, seeds);
        }
    }

    ElasticLoop(LoopMember member, LoopHost host, Runnable onClosed) {
        this.member = member;
        this.threads = host.environment().progress().callbacks();
        this.onClosed = onClosed;
    }

    ElasticLoop joined() {
        member.join();
        return this;
    }

    /** As {@link #join(Options, Data...)}, with no checkpoint. */
    public static ElasticLoop join(int shards, Data... state) {
        return join(Options.of(shards), state);
    }

    /**
     * Joins the loop of the job that this process was launched in, and returns with its step and with its state in {@code state}.
     * The job's first members begin it together, from the state of one of them. Without a launcher it is a loop of one member.
     *
     * <p>When the JVM is asked to exit, the member finishes its step and leaves, and its next {@code sum} throws.
     *
     * @throws TroupeException if the loop has ended or cannot be found within {@code troupe.join-timeout}, if its shards or the
     *     shape of its state differ, or if the checkpoint is damaged
     * @throws IllegalStateException if this is an elastic job, and has joined its one loop already
     * @throws IllegalArgumentException if there is no state, or some is read-only
     */
    public static ElasticLoop join(Options options, Data... state) {
        return LaunchedLoops.join(options, new LoopState(List.of(state)));
    }

    /**
     * The number of the next step, from 0. If this member has been left behind, it first waits for the others' step and state.
     * Inside a task it is that task's step.
     */
    public long step() {
        return member.step();
    }

    /** How many members shared the last step. It is for reports: nothing in the state may depend on it. */
    public int members() {
        return (int) member.counts().members().get();
    }

    /**
     * Runs the task on this thread for each of this member's shards, puts the sum of all shards' parts in {@code total}, and
     * advances {@link #step()}. The parts are as long as {@code total}, and are added in one fixed order: a range of n > 1 shards
     * splits after the largest power of two below n, and its sum is left + right.
     *
     * @throws TroupeException with {@code OP_FAILED} if the task throws here and {@code PEER_FAILED} if it does on another
     *     member; with {@code MISMATCH} if the members' states have drifted apart, or their totals differ in type or length
     * @throws IllegalStateException if another call is in progress
     */
    public void sum(double[] total, Task<double[]> task) {
        member.sum(Vectors.DOUBLES, total, task::run);
    }

    /** As {@link #sum(double[], Task)}. */
    public void sum(float[] total, Task<float[]> task) {
        member.sum(Vectors.FLOATS, total, task::run);
    }

    /** As {@link #sum(double[], Task)}. It wraps round on overflow. */
    public void sum(long[] total, Task<long[]> task) {
        member.sum(Vectors.LONGS, total, task::run);
    }

    /** {@link #step()} without blocking. Leave the state alone until the stage completes. */
    public CompletionStage<Long> stepAsync() {
        return CompletableFuture.supplyAsync(this::step, threads);
    }

    /**
     * {@link #sum(double[], Task)} without blocking. The tasks run on a thread of Troupe's, which they may block. Leave the state
     * and {@code total} alone until the stage completes.
     */
    public CompletionStage<Void> sumAsync(double[] total, Task<double[]> task) {
        return CompletableFuture.runAsync(() -> sum(total, task), threads);
    }

    /** As {@link #sumAsync(double[], Task)}. */
    public CompletionStage<Void> sumAsync(float[] total, Task<float[]> task) {
        return CompletableFuture.runAsync(() -> sum(total, task), threads);
    }

    /** As {@link #sumAsync(double[], Task)}. */
    public CompletionStage<Void> sumAsync(long[] total, Task<long[]> task) {
        return CompletableFuture.runAsync(() -> sum(total, task), threads);
    }

    /** {@link #close()} without blocking. */
    public CompletionStage<Void> closeAsync() {
        return CompletableFuture.runAsync(this::close, threads);
    }

    /**
     * Leaves the loop, which goes on while it has other members. It waits for none of their code. A call in progress fails.
     *
     * @throws TroupeException if this member's last checkpoint could not be written
     */
    @Override
    public void close() {
        try {
            member.close();
        } finally {
            onClosed.run();
        }
    }
}
