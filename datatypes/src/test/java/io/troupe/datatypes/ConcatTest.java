package io.troupe.datatypes;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static io.troupe.datatypes.Datatype.DOUBLE_INT;
import static io.troupe.datatypes.Datatype.INT;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcatTest {
    private static final Datatype EVERY_OTHER = Datatype.resized(INT, 0, 8);

    private static Data concat(Data... parts) {
        return Data.concat(List.of(parts));
    }

    private static int[] ints(Data data) {
        int[] values = new int[(int) data.bytes() / Integer.BYTES];
        data.pack(Data.of(values), 0);
        return values;
    }

    @Test
    void itSharesThePartsMemoryAndLeavesTheirGapsAlone() {
        int[] plain = new int[2];
        int[] spread = {0, -1, 0};
        Data all = concat(Data.of(plain), Data.of(new float[0]), concat(Data.of(spread, 0, 2, EVERY_OTHER)));

        all.unpack(Data.of(new int[] {1, 2, 3, 4}), 0);

        assertThat(all.type()).isEqualTo(INT);
        assertThat(all.count()).isEqualTo(4);
        assertThat(plain).containsExactly(1, 2);
        assertThat(spread).containsExactly(3, -1, 4);
    }

    @Test
    void partsOfOneTypeKeepItAndBlocksPickItsItems() {
        Datatype ends = Datatype.vector(2, 1, 2, INT);
        Data all = concat(Data.of(new int[] {1, 0, 2, 3, 0, 4}, 0, 2, ends), Data.of(new int[] {5, 0, 6}, 0, 1, ends));

        assertThat(all.type()).isEqualTo(ends);
        assertThat(all.count()).isEqualTo(3);
        assertThat(all.blocks(new long[] {1, 2}).stream().map(ConcatTest::ints))
                .containsExactly(new int[] {1, 2}, new int[] {3, 4, 5, 6});
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.blocks(new long[] {2, 2}))
                .withMessageContaining("from item 2 on lies outside a concatenation of 24 bytes");
    }

    @Test
    void aTypeIsLaidOverThePackedBytes() {
        Data all = concat(Data.of(new int[] {1, 0, 2, 0, 3}, 0, 3, EVERY_OTHER), Data.of(new int[] {4, 5, 6}));

        assertThat(ints(all.at(4, 3, EVERY_OTHER))).containsExactly(2, 4, 6);
        assertThat(ints(all.at(20, 1, Datatype.vector(6, 1, -1, INT)))).containsExactly(6, 5, 4, 3, 2, 1);
        assertThat(ints(concat(all.at(0, 2, EVERY_OTHER), all.at(16, 2, INT)))).containsExactly(1, 3, 5, 6);
        assertThatIllegalArgumentException().isThrownBy(() -> all.at(4, 6, INT));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.at(0, 1, DOUBLE))
                .withMessageContaining("cannot hold DOUBLE");
    }

    @Test
    void partsOfSeveralElementsAreOneStructThatOnlyMoves() {
        Data from = concat(Data.of(new int[] {7}), Data.of(new double[] {1.5, 2.5}), Data.of(new boolean[] {true}));
        int[] step = new int[1];
        double[] weights = new double[2];
        boolean[] flags = new boolean[1];
        Data to = concat(Data.of(step), Data.of(weights), Data.of(flags));

        Data.copy(from, 0, to, 0, from.bytes());

        assertThat(to.type())
                .isEqualTo(Datatype.struct(new long[] {1, 2, 1}, new long[] {0, 4, 20}, INT, DOUBLE, Datatype.BOOLEAN));
        assertThat(step).containsExactly(7);
        assertThat(weights).containsExactly(1.5, 2.5);
        assertThat(flags).containsExactly(true);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Op.SUM.reduce(from, to))
                .withMessageContaining("elements of several types");
    }

    @Test
    void paddedPairsReduceAcrossParts() {
        ByteBuffer first =
                ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putDouble(0, 1).putInt(8, 10);
        ByteBuffer second =
                ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putDouble(0, 5).putInt(8, 11);
        ByteBuffer other = ByteBuffer.allocate(32).order(LITTLE_ENDIAN);
        other.putDouble(0, 3).putInt(8, 20).putDouble(16, 3).putInt(24, 21);

        Op.MINLOC.reduce(
                Data.of(other, 0, 2, DOUBLE_INT),
                concat(Data.of(first, 0, 1, DOUBLE_INT), Data.of(second, 0, 1, DOUBLE_INT)));

        assertThat(List.of(first.getInt(8), second.getInt(8))).containsExactly(10, 21);
    }

    @Test
    void overlappingOrReadOnlyPartsAreOnlyASource() {
        int[] cells = {1, 2, 3};
        Data overlapping = concat(Data.of(cells, 1, 2), Data.of(new int[] {9}), Data.of(cells, 0, 2));
        Data readOnly = concat(Data.of(cells), Data.of(IntBuffer.allocate(2).asReadOnlyBuffer()));

        assertThat(ints(overlapping)).containsExactly(2, 3, 9, 1, 2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> overlapping.unpack(Data.of(new int[5]), 0))
                .withMessageContaining("parts overlap");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readOnly.unpack(Data.of(new int[5]), 0))
                .withMessageContaining("read-only");
        assertThat(cells).containsExactly(1, 2, 3);
    }

    @Test
    void twoSidesMayShareAnArrayButNoByte() {
        int[] cells = {1, 2, 3, 4};
        Data twice = concat(Data.of(cells, 0, 1), Data.of(cells, 0, 1));

        Op.SUM.reduce(twice, concat(Data.of(cells, 3, 1), Data.of(cells, 1, 1)));

        assertThat(cells).containsExactly(1, 3, 3, 5);
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> Op.SUM.reduce(concat(Data.of(new int[1]), Data.of(cells, 1, 1)), Data.of(cells, 0, 2)))
                .withMessageContaining("overlap");
    }

    @Test
    void noPartsOrOnlyEmptyOnesAreNoData() {
        assertThat(concat().bytes()).isZero();
        assertThat(concat(Data.of(new double[0]), Data.EMPTY).type()).isEqualTo(DOUBLE);
    }

    @Test
    void appendingInALoopDoesNotNest() {
        Data all = Data.EMPTY;
        for (int i = 0; i < 300; i++) {
            all = concat(all, Data.of(new int[] {i}));
        }
        assertThat(ints(all)).isEqualTo(IntStream.range(0, 300).toArray());
    }
}
