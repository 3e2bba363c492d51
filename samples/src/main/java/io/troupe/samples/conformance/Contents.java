package io.troupe.samples.conformance;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a case's regions hold at first: an array of {@code element}, with values hashed into a range around zero. */
record Contents(Basic element, int range) {
    private static final int DEFAULT_RANGE = 251;

    static Contents read(Field vector) {
        Field element = vector.get("element");
        Field range = vector.get("range");
        return new Contents(
                element.isPresent() ? element.choice(Basic.class) : Basic.UINT8,
                range.isPresent() ? range.number(1, Integer.MAX_VALUE) : DEFAULT_RANGE);
    }

    /** The bytes of one region. The salt tells a rank's regions apart. */
    byte[] generate(int bytes, int rank, int salt) {
        ByteBuffer region = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int extent = element.extent();
        for (int i = 0; i < bytes / extent; i++) {
            int hash = i * 0x9E3779B1 + rank * 40503 + salt * 9176 + 12345;
            hash = (hash ^ (hash >>> 15)) * 0x85EBCA77;
            put(region, i * extent, hash ^ (hash >>> 13));
        }
        return region.array();
    }

    private void put(ByteBuffer region, int at, int hash) {
        int value = Integer.remainderUnsigned(hash, range) - range / 2;
        int index = (hash >>> 8) % 100;
        switch (element) {
            case BOOL -> region.put(at, (byte) (hash & 1));
            case INT8, UINT8 -> region.put(at, (byte) value);
            case INT16, UINT16 -> region.putShort(at, (short) value);
            case INT32, UINT32 -> region.putInt(at, value);
            case INT64, UINT64 -> region.putLong(at, value);
            case FLOAT32 -> region.putFloat(at, (float) value);
            case FLOAT64 -> region.putDouble(at, value);
            case INT32_INT32 -> region.putInt(at, value).putInt(at + 4, index);
            case INT64_INT32 -> region.putLong(at, value).putInt(at + 8, index);
            case FLOAT32_INT32 -> region.putFloat(at, (float) value).putInt(at + 4, index);
            case FLOAT64_INT32 -> region.putDouble(at, value).putInt(at + 8, index);
        }
    }
}
