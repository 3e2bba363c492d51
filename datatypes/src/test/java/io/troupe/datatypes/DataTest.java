package io.troupe.datatypes;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.datatypes.DatatypeTest.longs;
import static io.troupe.datatypes.DatatypeTest.refused;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataTest {
    private static int[] ints(Data data) {
        int[] values = new int[(int) data.bytes() / Integer.BYTES];
        data.pack(Data.of(values), 0);
        return values;
    }

    @Test
    void aColumnPacksAndUnpacks() {
        double[] grid = {1, 2, 3, 4, 5, 6}; // two rows of three
        Datatype column = Datatype.vector(2, 1, 3, Datatype.DOUBLE);
        byte[] packed = Data.of(grid, 2, 1, column).pack(); // the last column: 3 and 6
        Data.of(grid, 0, 1, column).unpack(Data.of(packed), 0); // becomes the first too

        assertThat(grid).containsExactly(3, 2, 3, 6, 5, 6);
    }

    @Test
    void packingIsLittleEndianAndAdvancesThePosition() {
        byte[] packed = new byte[7];
        long position = Data.of(new short[] {0x0102}).pack(Data.of(packed), 1);

        assertThat(Data.of(new int[] {0x03040506}).pack(Data.of(packed), position))
                .isEqualTo(7);
        assertThat(packed).containsExactly(0, 2, 1, 6, 5, 4, 3);
    }

    @Test
    void aBufferIsItsRemainingElementsAtTheTimeOfTheCall() {
        IntBuffer direct = ByteBuffer.allocateDirect(20).asIntBuffer().put(new int[] {0, 1, 2, 3, 4});
        IntBuffer heap =
                IntBuffer.wrap(new int[] {9, 0, 1, 2, 3, 4}).position(1).slice();
        for (IntBuffer buffer : List.of(direct, heap, heap.asReadOnlyBuffer())) {
            buffer.position(1).limit(4);
            Data all = Data.of(buffer);
            assertThat(ints(Data.of(buffer, 1, 2))).containsExactly(2, 3);
            refused(() -> Data.of(buffer, 1, 3), "outside the 12 bytes");
            refused(() -> Data.of(buffer, -1, 1), "from byte -4");
            assertThat(List.of(buffer.position(), buffer.limit())).containsExactly(1, 4);

            buffer.limit(0);
            assertThat(ints(all)).containsExactly(1, 2, 3);
        }
        assertThat(Data.of(CharBuffer.wrap("abcdef")).pack())
                .startsWith('a', 0, 'b', 0)
                .hasSize(12);
    }

    @Test
    void aMappedFileIsMemory(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("mapped"), new byte[12]);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer writable =
                    channel.map(FileChannel.MapMode.READ_WRITE, 0, 12).order(LITTLE_ENDIAN);
            Data.of(writable, 0, 1, Datatype.vector(2, 1, 2, INT)).unpack(Data.of(new int[] {7, 8}), 0);

            ByteBuffer readOnly =
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, 12).order(LITTLE_ENDIAN);
            assertThat(ints(Data.of(readOnly, 0, 3, INT))).containsExactly(7, 0, 8);
            refused(() -> Data.of(readOnly).unpack(Data.of(new byte[12]), 0), "read-only");
        }
    }

    @Test
    void booleansPackAsOneByteEach() {
        Random random = new Random(1);
        for (int length : new int[] {1, 3, 40, 10_000}) {
            boolean[] flags = new boolean[2 * length];
            byte[] expected = new byte[flags.length];
            for (int i = 0; i < flags.length; i += 2) {
                flags[i] = random.nextBoolean();
                expected[i] = (byte) (flags[i] ? 1 : 0);
            }
            Datatype even = Datatype.vector(length, 1, 2, Datatype.BOOLEAN);
            Data link = Data.of(ByteBuffer.allocateDirect(flags.length));
            boolean[] whole = new boolean[flags.length];
            boolean[] strided = new boolean[flags.length];

            Data.of(flags).pack(link, 0);
            assertThat(link.pack()).isEqualTo(expected);
            Data.of(whole).unpack(link, 0);
            Data.of(flags, 0, 1, even).pack(link, 0);
            Data.of(strided, 0, 1, even).unpack(link, 0);
            assertThat(List.of(whole, strided)).containsExactly(flags, flags);
        }
    }

    @Test
    void aBigEndianByteBufferHoldsOnlyBytes() {
        ByteBuffer buffer = ByteBuffer.allocate(8).putInt(0, 1);

        assertThat(Data.of(buffer).pack()).startsWith(0, 0, 0, 1);
        refused(() -> Data.of(buffer, 0, 2, INT), "BIG_ENDIAN", "order(ByteOrder.LITTLE_ENDIAN)");
        refused(() -> Data.of(buffer).at(0, 1, DOUBLE), "BIG_ENDIAN");
        assertThat(ints(Data.of(buffer).untyped().at(0, 1, INT))).containsExactly(1 << 24);
    }

    @Test
    void aTypedArrayHoldsOnlyTypesThatSuitIt() {
        Datatype bothSigns = Datatype.struct(longs(1, 1), longs(0, 4), INT, Datatype.UNSIGNED_INT);

        assertThat(Data.of(new short[2], 0, 2, Datatype.FLOAT16).bytes()).isEqualTo(4);
        assertThat(Data.of(new double[2], 0, 1, Datatype.DOUBLE_COMPLEX).bytes())
                .isEqualTo(16);
        assertThat(Data.of(new int[2], 0, 1, Datatype.INT_INT).bytes()).isEqualTo(8);
        assertThat(Data.of(new int[2], 0, 1, bothSigns).bytes()).isEqualTo(8);
        refused(() -> Data.of(new long[2], 0, 1, DOUBLE), "long[2] cannot hold DOUBLE", "of double");
        refused(() -> Data.of(new double[2], 0, 1, Datatype.DOUBLE_INT), "use a byte[] or a ByteBuffer");
        refused(() -> Data.of(new boolean[2]).untyped(), "boolean[]");
        refused(() -> Data.of(new int[2]).pack(Data.of(new float[2]), 0), "elements differ");
    }

    @Test
    void theSpanMustFitAtBothEndsButPaddingNeedNot() {
        int[] array = {10, 20, 30};
        Datatype padded = Datatype.resized(INT, 0, 8);
        Datatype before = Datatype.hindexedBlock(1, longs(-4), INT);

        assertThat(ints(Data.of(array, 0, 2, padded))).containsExactly(10, 30);
        assertThat(ints(Data.of(array, 3, 1, before))).containsExactly(30);
        refused(
                () -> Data.of(array, 1, 2, padded),
                "needs 12 bytes from byte 4",
                "12 bytes of int[3]",
                "8 bytes apart");
        refused(() -> Data.of(array, 0, 1, before), "from byte -4");
        refused(() -> Data.of(array, 1L << 62, 1), "outside");
        refused(() -> Data.of(array, Long.MAX_VALUE, 1, before), "outside");
        refused(() -> Data.of(array, 0, 1L << 62), "overflows");
        refused(() -> Data.of(array, 0, -1), "negative");
    }

    @Test
    void noBytesAreLegalAnywhere() {
        for (Data nothing : List.of(
                Data.EMPTY,
                Data.of(new int[1], -7, 0),
                Data.of(new double[1], Long.MAX_VALUE, 0),
                Data.of(new int[0], 9, 5, Datatype.contiguous(0, DOUBLE)))) {
            assertThat(nothing.pack()).isEmpty();
            assertThat(nothing.unpack(Data.of(new byte[3]), 3)).isEqualTo(3);
        }
    }

    @Test
    void aShortSideIsRefusedBeforeAnyByteMoves() {
        byte[] packed = new byte[7];

        refused(() -> Data.of(new int[] {-1, -1}).pack(Data.of(packed), 0), "8 bytes at position 0", "7 bytes");
        refused(() -> Data.of(new int[] {-1}).pack(Data.of(packed), -1), "position -1");
        assertThat(packed).containsOnly(0);
    }

    @Test
    void blocksAreCutFromTheMemoryAndEachIsChecked() {
        Data data = Data.of(new int[] {0, 1, 2, 3, 4}, 1, 0);

        assertThat(data.blocks(longs(1, 2, 0), longs(3, -1, 99)))
                .map(DataTest::ints)
                .containsExactly(new int[] {4}, new int[] {0, 1}, new int[0]);
        assertThat(data.blocks(longs(1, 3))).map(DataTest::ints).containsExactly(new int[] {1}, new int[] {2, 3, 4});
        refused(() -> data.blocks(longs(1), longs(1 << 30)), "outside");
        refused(() -> data.blocks(longs(1 << 30, 1 << 30, 1 << 30, 1 << 30)), "outside");
        refused(() -> data.blocks(longs(Long.MAX_VALUE, 1, 1)), "overflows");
        refused(() -> data.blocks(longs(1), longs()), "1 counts but 0 displacements");
    }

    @Test
    void overlapIsSeenThroughAnyWrapperOfOneArrayOrBuffer() {
        int[] array = new int[8];
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        Datatype alternate = Datatype.vector(2, 1, 2, INT);
        View head = Data.of(array, 0, 4).view();

        assertThat(head.overlaps(Data.of(IntBuffer.wrap(array, 3, 2)).view())).isTrue();
        assertThat(head.overlaps(Data.of(array, 0, 1, alternate).view())).isTrue();
        assertThat(Data.of(direct).view().overlaps(Data.of(direct.position(7)).view()))
                .isTrue();
        assertThat(head.overlaps(Data.of(array, 4, 4).view())).isFalse();
        assertThat(head.overlaps(Data.of(new int[8]).view())).isFalse();
        assertThat(Data.of(array, 0, 1, alternate)
                        .view()
                        .overlaps(Data.of(array, 1, 1, alternate).view()))
                .isFalse();
    }

    @Test
    void scratchIsPacked() {
        for (Element element : Element.values()) {
            View scratch = View.scratch(element, 48);
            assertThat(scratch.element()).isEqualTo(element);
            assertThat(scratch.bytes()).isEqualTo(48);
            assertThat(scratch.contiguous()).isTrue();
        }
        refused(() -> View.scratch(Element.BYTE, 1L << 40), "the limit is");
    }
}
