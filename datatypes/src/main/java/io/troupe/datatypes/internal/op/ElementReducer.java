package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.memory.Staging;
import io.troupe.datatypes.internal.view.Piece;
import io.troupe.datatypes.internal.view.View;

/**
 * Runs a {@link Kernel} over views, a cache-sized batch at a time. Its work is to bring the three sides to one index in
 * arrays of the kernel's type, with as few copies as their places allow.
 */
@SuppressWarnings("EnumOrdinal") // tables indexed by ordinal
final class ElementReducer<A> implements Reducer {
    private static final ThreadLocal<Bench[]> BENCHES =
            ThreadLocal.withInitial(() -> new Bench[Primitive.values().length]);

    /** Two arrays to work in. It is busy while a kernel runs, as a user's function might reduce something itself. */
    private static final class Bench {
        final View left;
        final View right;
        boolean busy;

        Bench(Primitive primitive) {
            Layout bytes = Layout.of(Element.PACKED);
            left = View.of(Memory.allocate(primitive, Staging.BYTES), 0, Staging.BYTES, bytes);
            right = View.of(Memory.allocate(primitive, Staging.BYTES), 0, Staging.BYTES, bytes);
        }
    }

    private final Class<A> arrayType;
    private final Primitive primitive;
    private final Kernel<A> kernel;
    private final int unit;
    private final int batchBytes;

    ElementReducer(Element element, Primitive primitive, Class<A> arrayType, Kernel<A> kernel) {
        this.arrayType = arrayType;
        this.primitive = primitive;
        this.kernel = kernel;
        this.unit = element.size();
        this.batchBytes = Staging.BYTES - Staging.BYTES % unit;
    }

    static Reducer ofBytes(Element element, Kernel<byte[]> kernel) {
        return new ElementReducer<>(element, Primitive.BYTE, byte[].class, kernel);
    }

    static Reducer ofShorts(Element element, Kernel<short[]> kernel) {
        return new ElementReducer<>(element, Primitive.SHORT, short[].class, kernel);
    }

    static Reducer ofInts(Element element, Kernel<int[]> kernel) {
        return new ElementReducer<>(element, Primitive.INT, int[].class, kernel);
    }

    static Reducer ofLongs(Element element, Kernel<long[]> kernel) {
        return new ElementReducer<>(element, Primitive.LONG, long[].class, kernel);
    }

    static Reducer ofFloats(Element element, Kernel<float[]> kernel) {
        return new ElementReducer<>(element, Primitive.FLOAT, float[].class, kernel);
    }

    static Reducer ofDoubles(Element element, Kernel<double[]> kernel) {
        return new ElementReducer<>(element, Primitive.DOUBLE, double[].class, kernel);
    }

    @Override
    public long unit() {
        return unit;
    }

    @Override
    public void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        Operands.check(left, leftAt, right, rightAt, into, intoAt, bytes, unit);
        if (into.hasPieces() || left.hasPieces() || right.hasPieces()) {
            combinePieces(left, leftAt, right, rightAt, into, intoAt, bytes);
        } else {
            combineBatches(left, leftAt, right, rightAt, into, intoAt, bytes);
        }
    }

    /** Works in the arrays behind a concatenation. Only an element that lies across two of them needs the whole. */
    private void combinePieces(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        for (long done = 0; done < bytes; ) {
            Piece a = left.pieceAt(leftAt + done, bytes - done);
            Piece b = right.pieceAt(rightAt + done, a.bytes());
            Piece c = into.pieceAt(intoAt + done, b.bytes());
            long whole = c.bytes() - c.bytes() % unit;
            if (whole > 0) {
                combineBatches(a.view(), a.at(), b.view(), b.at(), c.view(), c.at(), whole);
            } else {
                combineBatch(left, leftAt + done, right, rightAt + done, into, intoAt + done, unit);
            }
            done += Math.max(whole, unit);
        }
    }

    private void combineBatches(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        for (long done = 0; done < bytes; done += batchBytes) {
            int batch = (int) Math.min(batchBytes, bytes - done);
            combineBatch(left, leftAt + done, right, rightAt + done, into, intoAt + done, batch);
        }
    }

    private void combineBatch(View left, long leftAt, View right, long rightAt, View into, long intoAt, int bytes) {
        int index = into.arrayIndex(primitive, intoAt);
        boolean leftInLine = index >= 0 && left.arrayIndex(primitive, leftAt) == index;
        boolean rightInLine = index >= 0 && right.arrayIndex(primitive, rightAt) == index;
        if (leftInLine && rightInLine) {
            apply(left, right, into, index, bytes);
        } else if (leftInLine && left.array() != into.array()) {
            View.copy(right, rightAt, into, intoAt, bytes);
            apply(left, into, into, index, bytes);
        } else if (rightInLine && right.array() != into.array()) {
            View.copy(left, leftAt, into, intoAt, bytes);
            apply(into, right, into, index, bytes);
        } else {
            Bench bench = takeBench();
            try {
                long benchAt = (long) index * primitive.size();
                boolean benchReaches = benchAt + bytes <= Staging.BYTES;
                if (leftInLine && benchReaches) {
                    View.copy(right, rightAt, bench.right, benchAt, bytes);
                    apply(left, bench.right, into, index, bytes);
                } else if (rightInLine && benchReaches) {
                    View.copy(left, leftAt, bench.left, benchAt, bytes);
                    apply(bench.left, right, into, index, bytes);
                } else {
                    View.copy(left, leftAt, bench.left, 0, bytes);
                    View.copy(right, rightAt, bench.right, 0, bytes);
                    apply(bench.left, bench.right, bench.left, 0, bytes);
                    View.copy(bench.left, 0, into, intoAt, bytes);
                }
            } finally {
                bench.busy = false;
            }
        }
    }

    private void apply(View a, View b, View c, int index, int bytes) {
        int end = index + primitive.index(bytes);
        kernel.apply(arrayType.cast(a.array()), arrayType.cast(b.array()), arrayType.cast(c.array()), index, end);
    }

    private Bench takeBench() {
        Bench[] benches = BENCHES.get();
        Bench bench = benches[primitive.ordinal()];
        if (bench == null || bench.busy) {
            bench = new Bench(primitive);
            benches[primitive.ordinal()] = bench;
        }
        bench.busy = true;
        return bench;
    }
}
