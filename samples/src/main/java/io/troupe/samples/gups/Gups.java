package io.troupe.samples.gups;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.Target;
import io.troupe.rma.Window;
import io.troupe.samples.Arguments;
import io.troupe.samples.UsageException;
import io.troupe.samples.npb.Report;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** HPCC RandomAccess: every rank XORs a stream of numbers into random words of a table that they all share. */
@Command(name = "gups", description = "HPCC RandomAccess by one-sided accumulates, checked against a serial run.")
public final class Gups {
    private static final int MAX_LOG_SIZE = 40;
    private static final int UPDATES_PER_WORD = 4;

    /** The benchmark's rules let a rank hold back no more updates than this. */
    private static final int LOOK_AHEAD = 1024;

    @Option(names = "--log-size", paramLabel = "L", description = "The table has 2^L words. Default: ${DEFAULT-VALUE}.")
    private int logSize = 20;

    private Gups() {}

    public static void main(String[] args) {
        Gups gups = parse(args);
        try (Communicator world = Troupe.init()) {
            gups.run(world, System.out::println);
        }
    }

    static Gups parse(String... args) {
        Gups gups = Arguments.parse(new Gups(), args);
        if (gups.logSize < 0 || gups.logSize > MAX_LOG_SIZE) {
            throw new UsageException("gups: --log-size must be from 0 to " + MAX_LOG_SIZE + ", not " + gups.logSize);
        }
        return gups;
    }

    void run(Communicator world, Consumer<String> out) {
        Blocks blocks = new Blocks(1L << logSize, world.size());
        requireRoom(blocks.length(0));
        long start = blocks.start(world.rank());
        long[] table = new long[(int) blocks.length(world.rank())];
        Arrays.setAll(table, i -> start + i);
        long updates = UPDATES_PER_WORD * blocks.words();
        Report report = new Report(world, out);
        report.print("HPCC RandomAccess: 2^%d words, %d updates, ranks %d", logSize, updates, world.size());

        long began;
        try (Window window = Window.create(world, Data.of(table))) {
            began = System.nanoTime();
            update(window, blocks);
            window.free();
        }
        report.print("GUPS = %.6f", (double) updates / (double) (System.nanoTime() - began));

        long[] sumAndErrors = {Arrays.stream(table).sum(), errors(table, start, blocks.words())};
        world.allreduce(sumAndErrors, Op.SUM);
        report.print("sum of the table = 0x%016x", sumAndErrors[0]);
        report.print("errors = %d", sumAndErrors[1]);
        Report.requireEqual("the number of words that differ from a serial run", sumAndErrors[1], 0);
        report.verified();
    }

    private void requireRoom(long words) {
        long room = Math.min(Runtime.getRuntime().maxMemory() / 2 / Long.BYTES, Integer.MAX_VALUE - 8);
        if (words > room) {
            throw new UsageException("gups: --log-size " + logSize + " needs " + words + " words on a rank, which has "
                    + "room for " + room + "; use more ranks, or raise the heap with -J -Xmx");
        }
    }

    private static void update(Window window, Blocks blocks) {
        long state = UpdateStream.after(UPDATES_PER_WORD * blocks.start(window.rank()));
        long[] values = new long[LOOK_AHEAD];
        window.lockAll();
        for (long left = UPDATES_PER_WORD * blocks.length(window.rank()); left > 0; left -= LOOK_AHEAD) {
            for (int i = 0; i < Math.min(left, LOOK_AHEAD); i++) {
                state = UpdateStream.next(state);
                values[i] = state;
                long index = state & (blocks.words() - 1);
                int owner = blocks.ownerOf(index);
                window.accumulate(Data.of(values, i, 1), Target.at(owner, index - blocks.start(owner)), Op.BXOR);
            }
            window.flushAll();
        }
        window.unlockAll();
    }

    /** Undoes the updates of a block by a serial run of the whole stream, and counts the words that it leaves wrong. */
    static long errors(long[] block, long start, long words) {
        long state = 1;
        for (long step = 0; step < UPDATES_PER_WORD * words; step++) {
            state = UpdateStream.next(state);
            long index = (state & (words - 1)) - start;
            if (index >= 0 && index < block.length) {
                block[(int) index] ^= state;
            }
        }
        return IntStream.range(0, block.length)
                .filter(i -> block[i] != start + i)
                .count();
    }
}
