package io.troupe.datatypes.internal.memory;

/** Copies consecutive bytes between any two memories, at any alignment. The regions must not partly overlap. */
public final class BlockCopy {
    /** Up to here, moving words one by one beats setting up a bulk copy. */
    private static final int FEW_WORDS = 4;

    private static final Staging STAGING = new Staging();

    private BlockCopy() {}

    public static void copy(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        if (bytes != Long.BYTES || !Words.moveLong(from.store, fromAt, to.store, toAt)) {
            any(from, fromAt, to, toAt, bytes);
        }
    }

    private static void any(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        int grains = from.grain | to.grain;
        int width = grains == 0 ? Integer.lowestOneBit((int) bytes | Long.BYTES) : grains;
        if ((((bytes | width) & (width - 1)) | from.phase(fromAt) | to.phase(toAt)) != 0) {
            ragged(from, fromAt, to, toAt, bytes);
        } else if (bytes == width) {
            Words.store(to.store, toAt, width, Words.load(from.store, fromAt, width));
        } else {
            whole(from, fromAt, to, toAt, bytes, width);
        }
    }

    /** Copies whole elements, of one width if both sides are typed. */
    private static void whole(Memory from, long fromAt, Memory to, long toAt, long bytes, int width) {
        if (bytes <= (long) FEW_WORDS * width) {
            for (int done = 0; done < bytes; done += width) {
                Words.store(to.store, toAt + done, width, Words.load(from.store, fromAt + done, width));
            }
            return;
        }
        Primitive primitive = from.raw() ? to.primitive : from.primitive;
        int source = primitive.index(fromAt);
        int target = primitive.index(toAt);
        int length = primitive.index(bytes);
        if (from.isArrayOf(primitive) && to.isArrayOf(primitive)) {
            System.arraycopy(from.store, source, to.store, target, length);
        } else if (primitive == Primitive.BOOLEAN || (!to.raw() && to.primitive != primitive)) {
            convert(from, fromAt, to, toAt, bytes);
        } else if (from.isArrayOf(primitive)) {
            Buffers.write(primitive, from.store, source, to.bufferOf(primitive, toAt), target, length);
        } else if (to.isArrayOf(primitive)) {
            Buffers.read(primitive, from.bufferOf(primitive, fromAt), source, to.store, target, length);
        } else {
            Buffers.transfer(
                    primitive, from.bufferOf(primitive, fromAt), source, to.bufferOf(primitive, toAt), target, length);
        }
    }

    /** Copies between two types that the JDK has no bulk copy for. */
    private static void convert(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        int source = (int) fromAt;
        int target = (int) toAt;
        int length = (int) bytes;
        if (from.store instanceof boolean[] flags && to.store instanceof byte[] raw) {
            for (int i = 0; i < length; i++) raw[target + i] = (byte) (flags[source + i] ? 1 : 0);
        } else if (from.store instanceof byte[] raw && to.store instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) flags[target + i] = raw[source + i] != 0;
        } else {
            staged(from, fromAt, to, toAt, bytes);
        }
    }

    /** Copies a range that cuts an element, or that joins elements of two widths. */
    private static void ragged(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        if (!from.raw() && !to.raw()) {
            staged(from, fromAt, to, toAt, bytes);
            return;
        }
        int mask = (from.grain | to.grain) - 1;
        long head = Math.min(bytes, -(from.raw() ? toAt : fromAt) & mask);
        long body = (bytes - head) & ~mask;
        byteByByte(from, fromAt, to, toAt, head);
        whole(from, fromAt + head, to, toAt + head, body, mask + 1);
        byteByByte(from, fromAt + head + body, to, toAt + head + body, bytes - head - body);
    }

    private static void staged(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        Memory stage = STAGING.of(Primitive.BYTE);
        for (long done = 0; done < bytes; done += Staging.BYTES) {
            long piece = Math.min(Staging.BYTES, bytes - done);
            copy(from, fromAt + done, stage, 0, piece);
            copy(stage, 0, to, toAt + done, piece);
        }
    }

    private static void byteByByte(Memory from, long fromAt, Memory to, long toAt, long bytes) {
        for (int i = 0; i < bytes; i++) {
            long value = (wordAround(from, fromAt + i) >>> (Byte.SIZE * from.phase(fromAt + i))) & 0xFF;
            long at = toAt + i;
            int shift = Byte.SIZE * to.phase(at);
            long word = (wordAround(to, at) & ~(0xFFL << shift)) | (value << shift);
            Words.store(to.store, at - to.phase(at), to.primitive.size(), word);
        }
    }

    private static long wordAround(Memory memory, long at) {
        return Words.load(memory.store, at - memory.phase(at), memory.primitive.size());
    }
}
