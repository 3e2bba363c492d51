package io.troupe.samples.heat;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Grid;
import io.troupe.collectives.Troupe;
import io.troupe.samples.Arguments;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Hot spots spreading over a square plate: a stencil with a halo exchange, and checkpoints that any ranks can resume. */
@Command(name = "heat", description = "Diffuses heat over a square plate.", sortOptions = false)
public final class Heat {
    private static final int MAX_SIZE = 32768;

    @Option(names = "--size", paramLabel = "N", description = "Cells along a side. Default: ${DEFAULT-VALUE}.")
    private int size = 512;

    @Option(names = "--steps", paramLabel = "K", description = "The step to stop at. Default: ${DEFAULT-VALUE}.")
    private long steps = 200;

    @Option(names = "--checkpoint", paramLabel = "FILE", description = "Where to save the last step.")
    private @Nullable Path checkpoint;

    @Option(names = "--checkpoint-every", paramLabel = "K", description = "Also save at each multiple of K steps.")
    private @Nullable Long interval;

    @Option(names = "--resume", paramLabel = "FILE", description = "The checkpoint to start from.")
    private @Nullable Path resume;

    @Option(
            names = "--resume-if-exists",
            paramLabel = "FILE",
            description = "The same, but start from step 0 if there is no such file.")
    private @Nullable Path resumeIfExists;

    @Option(names = "--image", paramLabel = "FILE.png", description = "Where to draw the last step.")
    private @Nullable Path image;

    private Heat() {}

    public static void main(String[] args) {
        Heat heat = parse(args);
        try (Communicator world = Troupe.init()) {
            heat.run(world, System.out::println);
        }
    }

    static Heat parse(String... args) {
        Heat heat = Arguments.parse(new Heat(), args);
        require(heat.size >= 1 && heat.size <= MAX_SIZE, "--size must be from 1 to " + MAX_SIZE + ", not " + heat.size);
        require(heat.steps >= 0, "--steps must be 0 or more, not " + heat.steps);
        if (heat.interval != null) {
            require(heat.interval >= 1, "--checkpoint-every must be 1 or more, not " + heat.interval);
            require(heat.checkpoint != null, "--checkpoint-every needs --checkpoint");
        }
        require(heat.resume == null || heat.resumeIfExists == null, "give --resume or --resume-if-exists, not both");
        if (heat.image != null) {
            Path image = heat.image.toAbsolutePath().normalize();
            require(
                    Stream.of(heat.checkpoint, heat.resume, heat.resumeIfExists)
                            .filter(Objects::nonNull)
                            .noneMatch(
                                    other -> other.toAbsolutePath().normalize().equals(image)),
                    "--image would overwrite the checkpoint " + heat.image);
        }
        return heat;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new UsageException("heat: " + otherwise);
        }
    }

    /** Collective. Only rank 0 prints. */
    void run(Communicator world, Consumer<String> lines) {
        Consumer<String> out = world.rank() == 0 ? lines : line -> {};
        Stream.of(checkpoint, image).filter(Objects::nonNull).forEach(file -> requireWritable(world, file));
        Grid grid = Grid.balanced(world.size(), 0, 0);
        try (Communicator ranks = world.cartesian(grid);
                Plate plate = new Plate(ranks, Block.of(size, grid, ranks.rank()))) {
            start(plate, out);
            while (plate.step() < steps) {
                plate.advance();
                if (interval != null && plate.step() % interval == 0 && plate.step() < steps) {
                    save(plate, out);
                }
            }
            double hottest = plate.hottest();
            // Each new value is an average of old ones, so none can leave the range that they started in.
            if (!(hottest <= Embers.TEMPERATURE)) {
                throw new CheckFailedException("heat: a cell has reached " + hottest);
            }
            save(plate, out);
            if (image != null) {
                Picture.draw(plate, hottest, image);
            }
            out.accept(String.format(
                    Locale.ROOT,
                    "Step %d of a %d x %d plate on %d x %d ranks: hottest cell %.6f, checksum %016x",
                    plate.step(),
                    size,
                    size,
                    grid.length(0),
                    grid.length(1),
                    hottest,
                    Checkpoint.checksum(plate)));
        }
    }

    /** Finds a mistyped path before the work is done, not after. */
    private static void requireWritable(Communicator world, Path file) {
        RankZero.does(world, "write " + file, () -> {
            Path directory = file.toAbsolutePath().resolveSibling("");
            if (Files.isDirectory(file)) {
                throw new IOException("it is a directory");
            }
            if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
                throw new IOException(directory + " is not a writable directory");
            }
        });
    }

    private void start(Plate plate, Consumer<String> out) {
        Path from = resume != null ? resume : resumeIfExists;
        if (from != null && Checkpoint.load(plate, from)) {
            require(plate.step() <= steps, from + " is at step " + plate.step() + ", which is past --steps " + steps);
            out.accept("Resumed " + from + " at step " + plate.step());
        } else {
            require(resume == null, "cannot resume " + resume + ": there is no such file");
            Embers.scatter(plate);
        }
    }

    private void save(Plate plate, Consumer<String> out) {
        if (checkpoint != null) {
            Checkpoint.save(plate, checkpoint);
            out.accept("Saved step " + plate.step() + " to " + checkpoint);
        }
    }
}
