package io.troupe.samples.bench;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.samples.Arguments;
import io.troupe.samples.UsageException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times calls on plain {@code double[]}, checks their results, and prints {@code name,ranks,bytes,microseconds}. */
@Command(name = "bench", description = "Prints name,ranks,bytes,microseconds for each cell.")
public final class Bench {
    private static final double MAX_SECONDS = 60;

    @Parameters(paramLabel = "NAME:BYTES", description = "The cells to time. Default: the standard set.")
    private List<String> names = List.of();

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "The most that a cell waits for the JIT to settle. Default: ${DEFAULT-VALUE}.")
    private double warmUpSeconds = 15;

    @Option(
            names = "--batch",
            paramLabel = "SECONDS",
            description = "The least that a timed batch lasts. Default: ${DEFAULT-VALUE}.")
    private double batchSeconds = 0.04;

    @Option(names = "--mixed", description = "First use many types and ops, as a large program would.")
    private boolean mixed;

    private List<Cell> chosen = List.of();

    private Bench() {}

    public static void main(String[] args) {
        Bench bench = parse(args);
        try (Communicator world = Troupe.init()) {
            bench.run(world, System.out::println);
        }
    }

    static Bench parse(String... args) {
        Bench bench = Arguments.parse(new Bench(), args);
        requireSeconds("--warm-up", bench.warmUpSeconds, 0);
        requireSeconds("--batch", bench.batchSeconds, 0.001);
        bench.chosen = bench.names.stream().map(Cell::parse).toList();
        return bench;
    }

    private static void requireSeconds(String option, double seconds, double least) {
        if (!(seconds >= least && seconds <= MAX_SECONDS)) {
            throw new UsageException(
                    "bench: " + option + " must be from " + least + " to " + MAX_SECONDS + " seconds, not " + seconds);
        }
    }

    /** Collective. Only rank 0 prints. */
    void run(Communicator world, Consumer<String> out) {
        List<Cell> cells = chosen.isEmpty() ? Cell.standard(world.size()) : chosen;
        for (Cell cell : cells) {
            int needed = cell.benchmark().leastRanks();
            if (world.size() < needed) {
                throw new UsageException("bench: " + cell + " needs " + needed + " ranks, not " + world.size());
            }
        }
        Stopwatch stopwatch = new Stopwatch(world, batchSeconds, warmUpSeconds);
        if (mixed) {
            Runnable workload = new MixedWorkload(world);
            workload.run();
            stopwatch.warmUp(workload);
        }
        for (Cell cell : cells) {
            double microseconds = measure(world, stopwatch, cell);
            if (world.rank() == 0) {
                out.accept(String.format(
                        Locale.ROOT, "%s,%d,%d,%.2f", cell.benchmark(), world.size(), cell.bytes(), microseconds));
            }
        }
    }

    private static double measure(Communicator world, Stopwatch stopwatch, Cell cell) {
        try (Trial trial = Trials.prepare(world, cell)) {
            double microseconds = stopwatch.medianMicroseconds(trial.call());
            trial.check().run();
            // No figure is printed unless every rank's check has passed.
            world.barrier();
            return microseconds / cell.benchmark().operationsPerCall();
        }
    }
}
