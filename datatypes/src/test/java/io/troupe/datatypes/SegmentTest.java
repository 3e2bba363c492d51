package io.troupe.datatypes;

import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.datatypes.Datatype.LONG;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

/** It is compiled for Java 17, and so makes its segments by reflection. */
class SegmentTest {
    private static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }

    private static AutoCloseable arena(String factory) throws ReflectiveOperationException {
        return (AutoCloseable) foreign("Arena").getMethod(factory).invoke(null);
    }

    private static Object allocate(AutoCloseable arena, long bytes) throws ReflectiveOperationException {
        return foreign("Arena").getMethod("allocate", long.class).invoke(arena, bytes);
    }

    @Test
    void whatIsNoSegmentIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Data.ofSegment(new int[1], INT))
                .withMessage("int[] is not a java.lang.foreign.MemorySegment");
    }

    @Test
    @EnabledForJreRange(minVersion = 22)
    void aSegmentOverTwoGibibytesHoldsItemsAnywhere(@TempDir Path directory) throws Exception {
        long bytes = 5L << 30;
        long edge = 2L << 30;
        try (AutoCloseable arena = arena("ofShared");
                FileChannel sparse = FileChannel.open(directory.resolve("sparse"), CREATE, READ, WRITE)) {
            Object segment = FileChannel.class
                    .getMethod("map", FileChannel.MapMode.class, long.class, long.class, foreign("Arena"))
                    .invoke(sparse, FileChannel.MapMode.READ_WRITE, 0L, bytes, arena);
            Data across = Data.ofSegment(segment, edge - 11, 3, LONG);
            Data spread = Data.ofSegment(segment, 0, 1, Datatype.hvector(2, 1, bytes - 8, LONG));

            across.unpack(Data.of(new long[] {1, -2, 3}), 0);
            Op.SUM.reduce(Data.of(new long[] {10, 20, 30}), across);
            spread.unpack(Data.of(new long[] {4, 5}), 0);

            assertThat(Data.ofSegment(segment, LONG).count()).isEqualTo(bytes / Long.BYTES);
            ByteBuffer read = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
            sparse.read(read.limit(24), edge - 11);
            sparse.read(read.limit(32), bytes - 8);
            assertThat(read.flip())
                    .isEqualTo(
                            ByteBuffer.wrap(Data.of(new long[] {11, 18, 33, 5}).pack()));
            assertThatIllegalArgumentException().isThrownBy(() -> Data.ofSegment(segment, bytes - 7, 1, LONG));
        }
    }

    @Test
    @EnabledForJreRange(minVersion = 22)
    void aSliceOfAnArraysSegmentIsThatPartOfTheArray() throws Exception {
        int[] cells = {1, 2, 3, 4};
        Object whole =
                foreign("MemorySegment").getMethod("ofArray", int[].class).invoke(null, cells);
        Object slice = foreign("MemorySegment").getMethod("asSlice", long.class).invoke(whole, 8L);

        Op.SUM.reduce(Data.of(new int[] {10, 20}), Data.ofSegment(slice, INT));

        assertThat(cells).containsExactly(1, 2, 13, 24);
    }

    @Test
    @EnabledForJreRange(minVersion = 22)
    void unfitSegmentsAreRefused() throws Exception {
        Data closed;
        try (AutoCloseable confined = arena("ofConfined");
                AutoCloseable shared = arena("ofShared")) {
            Object segment = allocate(shared, 12);
            Object readOnly = foreign("MemorySegment").getMethod("asReadOnly").invoke(segment);
            closed = Data.ofSegment(segment, INT);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Data.ofSegment(allocate(confined, 8), INT))
                    .withMessageContaining("Arena.ofShared()");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Data.ofSegment(segment, LONG))
                    .withMessageContaining("12 bytes is not a whole number of LONG");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Data.ofSegment(readOnly, INT).unpack(Data.of(new int[3]), 0))
                    .withMessageContaining("read-only");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Op.SUM.reduce(Data.ofSegment(segment, INT), Data.ofSegment(segment, INT)))
                    .withMessageContaining("overlap");
        }
        assertThatIllegalStateException().isThrownBy(closed::pack);
    }
}
