package io.troupe.samples.bench;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static io.troupe.datatypes.Distribution.CYCLIC;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.collectives.io.FileView;
import io.troupe.collectives.io.SharedFile;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Distribution;
import io.troupe.datatypes.Order;
import io.troupe.samples.Arguments;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times a collective write of doubles that are dealt to the ranks one by one, beside rank 0's plain write of the same
 * bytes from a direct buffer. The two alternate, each from open to close of a new file, and neither waits for the disk.
 */
@Command(name = "file-bench", description = "Times a collective cyclic(1) write against one rank's plain write.")
public final class FileBench {
    private static final int MAX_MEBIBYTES = 1024;
    private static final int MAX_WARM_UPS = 1000;
    private static final int ROUNDS = 5;

    @Option(names = "--mebibytes", paramLabel = "N", description = "The file's size. Default: ${DEFAULT-VALUE}.")
    private int mebibytes = 256;

    @Option(
            names = "--directory",
            paramLabel = "DIR",
            description = "One that all ranks share. Default: the temporary one.")
    private Path directory = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            description = "Writes of each kind before the five that count. Default: ${DEFAULT-VALUE}.")
    private int warmUps = 10;

    private FileBench() {}

    public static void main(String[] args) throws IOException {
        FileBench bench = parse(args);
        try (Communicator world = Troupe.init()) {
            bench.run(world, System.out::println);
        }
    }

    static FileBench parse(String... args) {
        FileBench bench = Arguments.parse(new FileBench(), args);
        if (bench.mebibytes < 1 || bench.mebibytes > MAX_MEBIBYTES) {
            throw new UsageException(
                    "file-bench: --mebibytes must be from 1 to " + MAX_MEBIBYTES + ", not " + bench.mebibytes);
        }
        if (bench.warmUps < 0 || bench.warmUps > MAX_WARM_UPS) {
            throw new UsageException(
                    "file-bench: --warm-ups must be from 0 to " + MAX_WARM_UPS + ", not " + bench.warmUps);
        }
        if (!Files.isDirectory(bench.directory) || !Files.isWritable(bench.directory)) {
            throw new UsageException("file-bench: " + bench.directory + " is not a writable directory");
        }
        return bench;
    }

    /** Collective. Only rank 0 prints. */
    void run(Communicator world, Consumer<String> out) throws IOException {
        int count = (mebibytes << 20) / Double.BYTES;
        Datatype dealt = Datatype.darray(
                world.rank(),
                new long[] {count},
                new Distribution[] {CYCLIC},
                new int[] {world.size()},
                Order.C,
                DOUBLE);
        double[] own = new double[(int) (dealt.size() / Double.BYTES)];
        Arrays.setAll(own, i -> (double) i * world.size() + world.rank());
        boolean first = world.rank() == 0;
        ByteBuffer whole = ascending(first ? count : 0);

        long[] id = {ThreadLocalRandom.current().nextLong()};
        world.bcast(id, 0);
        Path path = directory.resolve("troupe-bench-" + Long.toHexString(id[0]));
        long[] plainNanos = new long[warmUps + ROUNDS];
        long[] sharedNanos = new long[warmUps + ROUNDS];
        for (int round = 0; round < warmUps + ROUNDS; round++) {
            try {
                if (first) {
                    plainNanos[round] = writePlainly(path, whole);
                    checkAndDelete(path, whole);
                }
                sharedNanos[round] = writeTogether(world, path, dealt, own);
                if (first) {
                    checkAndDelete(path, whole);
                }
            } finally {
                if (first) {
                    Files.deleteIfExists(path);
                }
            }
        }
        if (first) {
            out.accept(mebibytes + " MiB of doubles, cyclic(1) on " + world.size() + " ranks");
            out.accept(comparison("First", (double) sharedNanos[0], (double) plainNanos[0]));
            out.accept(comparison("Median", median(sharedNanos), median(plainNanos)));
        }
    }

    private static String comparison(String label, double sharedNanos, double plainNanos) {
        return String.format(
                Locale.ROOT,
                "%s: collective %.1f ms, plain %.1f ms, ratio %.2f",
                label,
                sharedNanos / 1e6,
                plainNanos / 1e6,
                sharedNanos / plainNanos);
    }

    /** Both kinds of write follow this, so that both find the page cache in the same state. */
    private static void checkAndDelete(Path path, ByteBuffer expected) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ, DELETE_ON_CLOSE)) {
            ByteBuffer piece = ByteBuffer.allocate(1 << 20);
            int at = 0;
            for (int read; (read = channel.read(piece.clear())) >= 0; at += read) {
                if (read > expected.capacity() - at || !piece.flip().equals(expected.slice(at, read))) {
                    throw new CheckFailedException("file-bench: the file is wrong in the MiB after byte " + at);
                }
            }
            if (at != expected.capacity()) {
                throw new CheckFailedException("file-bench: the file ends early, at byte " + at);
            }
        }
    }

    private static ByteBuffer ascending(int count) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < count; i++) {
            buffer.putDouble(i);
        }
        return buffer;
    }

    private static long writePlainly(Path path, ByteBuffer whole) throws IOException {
        long start = System.nanoTime();
        try (FileChannel channel = FileChannel.open(path, CREATE_NEW, WRITE)) {
            for (whole.clear(); whole.hasRemaining(); ) {
                channel.write(whole);
            }
        }
        return System.nanoTime() - start;
    }

    private static long writeTogether(Communicator world, Path path, Datatype dealt, double[] own) {
        world.barrier();
        long start = System.nanoTime();
        try (SharedFile file = SharedFile.open(world, path, CREATE_NEW, WRITE)) {
            file.setView(new FileView(0, DOUBLE, dealt));
            file.writeAll(Data.of(own));
        }
        world.barrier();
        return System.nanoTime() - start;
    }

    private double median(long[] nanos) {
        return (double) Arrays.stream(nanos).skip(warmUps).sorted().toArray()[ROUNDS / 2];
    }
}
