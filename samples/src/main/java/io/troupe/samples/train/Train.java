package io.troupe.samples.train;

import io.troupe.collectives.ElasticLoop;
import io.troupe.datatypes.Data;
import io.troupe.samples.Arguments;
import io.troupe.samples.UsageException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Fits a small neural network in an {@link ElasticLoop}. It has no recovery code, and prints one hash whoever dies or joins. */
@Command(
        name = "train",
        description = "Fits a small neural network to seeded data, in an elastic loop.",
        showDefaultValues = true)
public final class Train {

    private static final int MAX_HIDDEN = 4096;
    private static final int MAX_BATCH = 1 << 20;
    private static final double RATE = 2;
    private static final double MOMENTUM = 0.9;

    @Option(names = "--steps", description = "How many steps of gradient descent to take.")
    private long steps = 300;

    @Option(names = "--shards", description = "How many parts each step's batch has. The result depends on it.")
    private int shards = 12;

    @Option(names = "--batch", description = "The examples in one shard of one step.")
    private int batch = 256;

    @Option(names = "--hidden", description = "The units in the hidden layer.")
    private int hidden = 32;

    @Option(names = "--seed", description = "Picks the data and the first weights.")
    private long seed = 1;

    @Option(
            names = "--log-every",
            paramLabel = "STEPS",
            description = "How often one member prints the loss; 0 for never.")
    private long logEvery = 100;

    @Option(
            names = "--pause",
            paramLabel = "MILLIS",
            description = "A rest after each step, which leaves time to add or kill a member.")
    private int pauseMillis;

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            description = "Save the model here, and resume from it if it exists.")
    private @Nullable Path checkpoint;

    @Option(names = "--checkpoint-every", paramLabel = "SECONDS", description = "How often to save it.")
    private int checkpointSeconds = 60;

    private Train() {}

    /** Each member that gets to the end prints the loss and the hash. */
    public static void main(String[] args) {
        Train job = parse(args);
        job.run(ElasticLoop::join, System.out::println);
    }

    static Train parse(String... args) {
        Train job = Arguments.parse(new Train(), args);
        require("--steps", job.steps, 0, Long.MAX_VALUE);
        require("--shards", job.shards, 1, ElasticLoop.MAX_SHARDS);
        require("--batch", job.batch, 1, MAX_BATCH);
        require("--hidden", job.hidden, 1, MAX_HIDDEN);
        require("--log-every", job.logEvery, 0, Long.MAX_VALUE);
        require("--checkpoint-every", job.checkpointSeconds, 0, TimeUnit.DAYS.toSeconds(1));
        require("--pause", job.pauseMillis, 0, 1000);
        return job;
    }

    private static void require(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw new UsageException(
                    "train: " + option + " is " + value + " but must be from " + least + " to " + most);
        }
    }

    void run(BiFunction<ElasticLoop.Options, Data[], ElasticLoop> join, Consumer<String> out) {
        Examples examples = new Examples(seed);
        Perceptron network = new Perceptron(hidden, seed);
        double[] weights = network.weights();
        double[] velocity = new double[weights.length];
        // The last element is the loss.
        double[] gradient = new double[weights.length + 1];
        double scale = 1.0 / shards / batch;

        ElasticLoop.Options options = ElasticLoop.Options.of(shards);
        if (checkpoint != null) {
            options = options.checkpoint(checkpoint, Duration.ofSeconds(checkpointSeconds));
        }
        try (ElasticLoop loop = join.apply(options, new Data[] {Data.of(weights), Data.of(velocity)})) {
            if (loop.step() > 0) {
                out.accept("Joined at step " + loop.step());
            }
            while (loop.step() < steps) {
                long step = loop.step();
                AtomicBoolean hasFirstShard = new AtomicBoolean();
                loop.sum(gradient, (shard, part) -> {
                    hasFirstShard.compareAndSet(false, shard == 0);
                    examples.draw(
                            step * shards + shard, batch, (input, target) -> network.addGradient(input, target, part));
                });
                for (int at = 0; at < weights.length; at++) {
                    velocity[at] = MOMENTUM * velocity[at] - RATE / hidden * scale * gradient[at];
                    weights[at] += velocity[at];
                }
                if (hasFirstShard.get() && logEvery > 0 && step % logEvery == 0) {
                    out.accept(String.format(
                            Locale.ROOT,
                            "step %d: loss %.6f, members %d",
                            step,
                            scale * gradient[weights.length],
                            loop.members()));
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
            }
        }
        out.accept(String.format(
                Locale.ROOT, "Trained: loss %.6f, model %s", testLoss(examples, network), hashOf(weights)));
    }

    /** On examples that no step draws. */
    private static double testLoss(Examples examples, Perceptron network) {
        int count = 4096;
        double[] sums = new double[network.weights().length + 1];
        examples.draw(-1, count, (input, target) -> network.addGradient(input, target, sums));
        return sums[sums.length - 1] / count;
    }

    private static String hashOf(double[] weights) {
        ByteBuffer bytes = ByteBuffer.allocate(weights.length * Double.BYTES);
        bytes.asDoubleBuffer().put(weights);
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.array()), 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
