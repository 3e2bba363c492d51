package io.troupe.runner.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.collectives.Launcher;
import io.troupe.runner.trace.Span.Outcome;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A rank's latest calls, in a mapped file: what the rank has written is there however it ends, even if it is killed. The
 * file holds a header, a table of names and a ring of records. The runner makes it, and reads it when the rank is gone.
 */
@SuppressWarnings("EnumOrdinal") // Both ends run the same jar.
public final class CallRing implements Launcher.Tracer {
    private static final int COUNT = 0;
    private static final int NAMES_AT = 8;
    private static final int NAMES = 1024;
    private static final int NAME_BYTES = 96;
    private static final int RECORDS_AT = NAMES_AT + NAMES * NAME_BYTES;

    private static final int START = 0;
    private static final int END = 8;
    private static final int SERIES = 16;
    private static final int NUMBER = 24;
    private static final int BYTES = 32;
    private static final int KIND = 40;
    private static final int ON = 42;
    private static final int AWAITED = 44;
    private static final int OUTCOME = 46;
    private static final int RECORD_BYTES = 48;

    private static final int CLOCK_READINGS = 100;

    private final ByteBuffer file;
    private final int capacity;
    private final Map<String, Short> names = new HashMap<>();
    private final long clockOffset = clockOffset();

    private CallRing(ByteBuffer file) {
        this.file = file.order(ByteOrder.nativeOrder());
        this.capacity = (file.capacity() - RECORDS_AT) / RECORD_BYTES;
    }

    /** Writes it in full, since a full disk under a mapping would crash the rank. One record is always in doubt. */
    static void create(Path path, int calls) throws IOException {
        Files.write(path, new byte[RECORDS_AT + (calls + 1) * RECORD_BYTES]);
    }

    public static CallRing open(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return new CallRing(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
    }

    /** From {@link System#nanoTime}, whose origin is this JVM's own, to the wall clock; by the tightest of some readings. */
    private static long clockOffset() {
        long offset = 0;
        long tightest = Long.MAX_VALUE;
        for (int i = 0; i < CLOCK_READINGS; i++) {
            long before = System.nanoTime();
            Instant wall = Instant.now();
            long width = System.nanoTime() - before;
            if (width < tightest) {
                tightest = width;
                offset = Instant.EPOCH.until(wall, ChronoUnit.NANOS) - (before + width / 2);
            }
        }
        return offset;
    }

    long now() {
        return System.nanoTime() + clockOffset;
    }

    /** How many calls have started, of which the ring may have lost the earliest. */
    long count() {
        return file.getLong(COUNT);
    }

    @Override
    public long started(String kind, String on, long series, long number) {
        long call = count();
        int at = positionOf(call);
        file.putShort(at + KIND, indexOf(kind))
                .putShort(at + ON, indexOf(on))
                .putLong(at + SERIES, series)
                .putLong(at + NUMBER, number)
                .putLong(at + BYTES, 0)
                .putShort(at + AWAITED, (short) -1)
                .put(at + OUTCOME, (byte) Outcome.UNFINISHED.ordinal())
                .putLong(at + START, now());
        VarHandle.storeStoreFence();
        file.putLong(COUNT, call + 1);
        return call;
    }

    @Override
    public void ended(long call, long bytes, int awaited, boolean failed) {
        if (count() - call < capacity) {
            int at = positionOf(call);
            file.putLong(at + END, now()).putLong(at + BYTES, bytes).putShort(at + AWAITED, (short) awaited);
            VarHandle.storeStoreFence();
            file.put(at + OUTCOME, (byte) (failed ? Outcome.FAILED : Outcome.DONE).ordinal());
        }
    }

    /** In the order that they started. */
    List<Span> spans(int rank, long endOfJob) {
        List<String> table = IntStream.range(0, NAMES).mapToObj(this::nameAt).toList();
        List<Span> spans = new ArrayList<>();
        for (long call = Math.max(0, count() - capacity + 1); call < count(); call++) {
            int at = positionOf(call);
            Outcome outcome = Outcome.values()[file.get(at + OUTCOME)];
            spans.add(new Span(
                    rank,
                    table.get(file.getShort(at + KIND)),
                    table.get(file.getShort(at + ON)),
                    file.getLong(at + SERIES),
                    file.getLong(at + NUMBER),
                    file.getLong(at + BYTES),
                    file.getShort(at + AWAITED),
                    file.getLong(at + START),
                    outcome == Outcome.UNFINISHED ? endOfJob : file.getLong(at + END),
                    outcome));
        }
        return spans;
    }

    private int positionOf(long call) {
        return RECORDS_AT + (int) (call % capacity) * RECORD_BYTES;
    }

    /** Index 0 stands for every name that the table has no room for. */
    private short indexOf(String name) {
        Short known = names.get(name);
        if (known != null || names.size() == NAMES - 1) {
            return known == null ? 0 : known;
        }
        short index = (short) (names.size() + 1);
        UTF_8.newEncoder().encode(CharBuffer.wrap(name), file.slice(NAMES_AT + index * NAME_BYTES, NAME_BYTES), true);
        names.put(name, index);
        return index;
    }

    private String nameAt(int index) {
        String padded = UTF_8.decode(file.slice(NAMES_AT + index * NAME_BYTES, NAME_BYTES))
                .toString();
        return index == 0 ? "other" : padded.replace("\0", "");
    }
}
