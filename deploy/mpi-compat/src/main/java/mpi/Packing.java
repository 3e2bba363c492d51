package mpi;

import io.troupe.datatypes.Data;

/** Translates pack and unpack. The packed form is the core's: the elements in order, with no header. */
final class Packing {
    private Packing() {}

    static int pack(Side side, byte[] packed, int position) {
        Data data = side.sentBeside(packed, 1);
        return (int) data.pack(fitting(data, packed, position), position);
    }

    static int unpack(byte[] packed, int position, Side side) {
        Data data = side.data();
        return (int) data.unpack(fitting(data, packed, position), position);
    }

    static int size(int count, Datatype type) {
        ErrorClass.COUNT.requireNotNegative("count", count);
        long size = type.layout().size();
        return count > 0 && size > Integer.MAX_VALUE / count ? MPI.UNDEFINED : (int) (size * count);
    }

    private static Data fitting(Data data, byte[] packed, int position) {
        if (position < 0 || data.bytes() > packed.length - position) {
            throw ErrorClass.TRUNCATE.because(
                    data.bytes() + " bytes at position " + position + " do not fit a byte[" + packed.length + "]");
        }
        return Data.of(packed);
    }
}
