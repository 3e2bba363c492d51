package io.troupe.datatypes;

import static io.troupe.datatypes.HalfPrecision.fromBfloat16;
import static io.troupe.datatypes.HalfPrecision.fromFloat16;
import static io.troupe.datatypes.HalfPrecision.toBfloat16;
import static io.troupe.datatypes.HalfPrecision.toFloat16;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HalfPrecisionTest {
    @Test
    void everyFloat16WidensExactlyAndItsNeighboursRoundToNearestEven() {
        checkFormat(10, 15, HalfPrecision::fromFloat16, HalfPrecision::toFloat16);
    }

    @Test
    void everyBfloat16WidensExactlyAndItsNeighboursRoundToNearestEven() {
        checkFormat(7, 127, HalfPrecision::fromBfloat16, HalfPrecision::toBfloat16);
    }

    private static void checkFormat(int digits, int bias, Function<Short, Float> widen, Function<Float, Short> narrow) {
        int infinity = (2 * bias + 1) << digits;
        IntStream wrong = IntStream.range(0, infinity).filter(bits -> {
            float value = (float) value(bits, digits, bias);
            float midpoint = (float) ((value + value(bits + 1, digits, bias)) / 2);
            return widen.apply((short) bits) != value
                    || widen.apply((short) (bits | 0x8000)) != -value
                    || narrow.apply(value) != bits
                    || narrow.apply(-value) != (short) (bits | 0x8000)
                    || narrow.apply(Math.nextDown(midpoint)) != bits
                    || narrow.apply(midpoint) != bits + bits % 2
                    || narrow.apply(Math.nextUp(midpoint)) != bits + 1;
        });
        assertThat(wrong).isEmpty();
        assertThat(narrow.apply(Float.MAX_VALUE)).isEqualTo((short) infinity);
        assertThat(widen.apply(narrow.apply(Float.NEGATIVE_INFINITY))).isEqualTo(Float.NEGATIVE_INFINITY);
        assertThat(widen.apply(narrow.apply(Float.intBitsToFloat(0x7F800001)))).isNaN();
    }

    private static double value(int bits, int digits, int bias) {
        int exponent = bits >> digits;
        double significand = (bits & ((1 << digits) - 1)) + (exponent == 0 ? 0 : 1 << digits);
        return Math.scalb(significand, Math.max(exponent, 1) - bias - digits);
    }

    @Test
    void sumsRoundToEven() {
        short[] halves = {toFloat16(2048), toFloat16(2050)};
        short[] brains = {toBfloat16(256), toBfloat16(258)};
        Op.SUM.reduce(
                Data.of(new short[] {toFloat16(1), toFloat16(1)}, 0, 2, Datatype.FLOAT16),
                Data.of(halves, 0, 2, Datatype.FLOAT16));
        Op.SUM.reduce(
                Data.of(new short[] {toBfloat16(1), toBfloat16(1)}, 0, 2, Datatype.BFLOAT16),
                Data.of(brains, 0, 2, Datatype.BFLOAT16));

        assertThat(new float[] {fromFloat16(halves[0]), fromFloat16(halves[1])}).containsExactly(2048, 2052);
        assertThat(new float[] {fromBfloat16(brains[0]), fromBfloat16(brains[1])})
                .containsExactly(256, 260);
    }
}
