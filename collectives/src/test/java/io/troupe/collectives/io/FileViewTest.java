package io.troupe.collectives.io;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.datatypes.Distribution.BLOCK;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.collectives.SharedCluster;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Distribution;
import io.troupe.datatypes.Order;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileViewTest {
    private Path path;

    @BeforeEach
    void nameTheFile(@TempDir Path directory) {
        path = directory.resolve("data");
    }

    /** ompi#1631. */
    @Test
    void aConcatenationOfSeveralTypesIsWrittenAndReadInTheFilesByteOrder() throws IOException {
        SharedCluster.run(2, world -> {
            int[] step = new int[1];
            double[] weights = new double[1];
            FileView view = new FileView(12L * world.rank(), Datatype.PACKED, Datatype.PACKED, BIG_ENDIAN);
            try (SharedFile file = Ints.open(world, path, view)) {
                file.writeAll(Data.concat(List.of(Ints.of(7 + world.rank()), Data.of(new double[] {1.5}))));
                file.setView(view);
                file.read(Data.concat(List.of(Data.of(step), Data.of(weights))));
            }
            assertThat(step).containsExactly(7 + world.rank());
            assertThat(weights).containsExactly(1.5);
        });
        assertThat(path)
                .hasBinaryContent(ByteBuffer.allocate(24)
                        .putInt(7)
                        .putDouble(1.5)
                        .putInt(8)
                        .putDouble(1.5)
                        .array());
    }

    @Test
    void offsetsSkipTheDisplacementAndTheHoles() throws IOException {
        FileView view = new FileView(8, INT, Datatype.resized(Datatype.contiguous(2, INT), 0, 16));
        assertThat(LongStream.range(0, 4).map(view::byteOffset)).containsExactly(8L, 12L, 24L, 28L);
        SharedCluster.run(1, world -> {
            try (SharedFile file = Ints.open(world, path, view)) {
                file.writeAt(1, Ints.of(1, 2, 3));
                assertThat(file.end()).isEqualTo(4);
            }
        });
        assertThat(Ints.read(path)).containsExactly(0, 0, 0, 1, 0, 0, 2, 3);
    }

    /** ompi#1191. */
    @Test
    void settingTheViewAgainRewindsThePointer() {
        SharedCluster.run(1, world -> {
            try (SharedFile file = Ints.open(world, path, Ints.ALL)) {
                file.write(Ints.of(1, 2, 3));
                assertThat(file.position()).isEqualTo(3);
                file.setView(Ints.ALL);
                int[] read = new int[3];
                file.read(Data.of(read));
                assertThat(read).containsExactly(1, 2, 3);
            }
        });
    }

    /** ompi#2566: a darray tiles by the extent of the whole array, from a lower bound of 0. */
    @Test
    void aDarrayTilesTheFile() throws IOException {
        SharedCluster.run(4, world -> {
            int corner = world.rank() / 2 * 12 + world.rank() % 2 * 3;
            int[] own = IntStream.of(0, 1, 2, 6, 7, 8).map(i -> corner + i).toArray();
            int[] next = Arrays.stream(own).map(i -> i + 24).toArray();

            Datatype block = Datatype.darray(
                    world.rank(), new long[] {4, 6}, new Distribution[] {BLOCK, BLOCK}, new int[] {2, 2}, Order.C, INT);
            try (SharedFile file = SharedFile.open(world, path, CREATE, WRITE)) {
                file.setView(new FileView(0, INT, block));
                file.writeAll(Data.of(own));
                file.writeAll(Data.of(next));
            }
        });
        assertThat(Ints.read(path)).isEqualTo(IntStream.range(0, 48).toArray());
    }

    @Test
    void bigEndianDataIsWhatADataInputReads() throws IOException {
        SharedCluster.run(3, world -> {
            FileView dealt = Ints.dealt(world);
            int[] own = {world.rank() + 1, world.rank() + 4};
            try (SharedFile file =
                    Ints.open(world, path, new FileView(dealt.displacement(), INT, dealt.fileType(), BIG_ENDIAN))) {
                // Being read-only, it cannot have been swapped in place.
                file.writeAll(Data.of(IntBuffer.wrap(own).asReadOnlyBuffer()));
                int[] read = new int[2];
                file.readAtAll(0, Data.of(read));
                assertThat(read).containsExactly(world.rank() + 1, world.rank() + 4);
            }
        });
        try (DataInputStream in = new DataInputStream(Files.newInputStream(path))) {
            for (int expected = 1; expected <= 6; expected++) {
                assertThat(in.readInt()).isEqualTo(expected);
            }
        }
    }

    @Test
    void aReadPastTheEndDeliversWholeElementsAndLeavesTheRest() throws IOException {
        Files.write(path, Arrays.copyOf(Ints.of(10, 11, 12, 13, 14, 15).pack(), 22));
        SharedCluster.run(3, world -> {
            try (SharedFile file = Ints.open(world, path, Ints.dealt(world))) {
                int[] expected = {10 + world.rank(), world.rank() < 2 ? 13 + world.rank() : -1, -1};
                long count = world.rank() < 2 ? 2 : 1;
                int[] together = {-1, -1, -1};
                assertThat(file.readAll(Data.of(together)).count(INT)).hasValue(count);
                assertThat(together).isEqualTo(expected);
                assertThat(file.position()).isEqualTo(count);
                assertThat(file.end()).isEqualTo(2);
                int[] alone = {-1, -1, -1};
                assertThat(file.readAt(0, Data.of(alone)).count(INT)).hasValue(count);
                assertThat(alone).isEqualTo(expected);
                assertThat(file.readAtAll(1L << 40, Data.of(alone)).bytes()).isZero();
            }
        });
    }

    @Test
    void aViewMayDoubleBackOrRepeatBytes() throws IOException {
        SharedCluster.run(2, world -> {
            Datatype reversed = Datatype.resized(Datatype.indexedBlock(1, new long[] {2, 0}, INT), 0, 16);
            try (SharedFile file = Ints.open(world, path, new FileView(4L * world.rank(), INT, reversed))) {
                file.writeAll(Ints.of(2 + world.rank(), world.rank()));
                file.setView(new FileView(0, INT, Datatype.resized(Datatype.contiguous(2, INT), 0, 4)));
                int[] pairs = new int[9];
                assertThat(file.readAll(Data.of(pairs)).count(INT)).hasValue(7);
                assertThat(pairs).containsExactly(0, 1, 1, 2, 2, 3, 3, 0, 0);
            }
        });
        assertThat(Ints.read(path)).containsExactly(0, 1, 2, 3);
    }

    @Test
    void aRankMaySeeNothing() throws IOException {
        SharedCluster.run(2, world -> {
            FileView view = world.rank() == 0 ? new FileView(0, INT, Datatype.contiguous(0, INT)) : Ints.ALL;
            try (SharedFile file = Ints.open(world, path, view)) {
                file.writeAll(world.rank() == 0 ? Data.EMPTY : Ints.of(7));
                assertThat(file.readAtAll(0, Ints.of(0)).count(INT)).hasValue(world.rank());
                if (world.rank() == 0) {
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> file.write(Ints.of(1)))
                            .withMessageContaining("empty file type");
                }
            }
        });
        assertThat(Ints.read(path)).containsExactly(7);
    }

    @Test
    void impossibleViewsAndOffsetsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FileView(-1, INT, INT))
                .withMessageContaining("displacement -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FileView(0, INT, DOUBLE))
                .withMessageContaining("DOUBLE is not a whole number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FileView(0, INT, Datatype.indexedBlock(1, new long[] {-1}, INT)))
                .withMessageContaining("has -4 and 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FileView(0, INT, Datatype.resized(INT, 0, 0)))
                .withMessageContaining("positive extent");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FileView(0, Datatype.contiguous(0, INT), INT))
                .withMessageContaining("is empty");
        assertThatIllegalArgumentException().isThrownBy(() -> Ints.ALL.byteOffset(-1));
        for (long offset : new long[] {1L << 60, Long.MAX_VALUE}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Ints.ALL.byteOffset(offset))
                    .withMessageContaining("beyond the limit");
        }
    }
}
