package io.troupe.datatypes.internal.view;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.RunVisitor;
import io.troupe.datatypes.internal.memory.AddressSpace;
import io.troupe.datatypes.internal.memory.BlockCopy;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Staging;
import io.troupe.datatypes.internal.memory.StridedCopy;

/** One pass over a view with gaps, which gathers its runs into consecutive bytes or scatters them from there. */
final class Packer implements RunVisitor {
    private static final Staging STAGING = new Staging();

    private final boolean gather;
    private final AddressSpace spread;
    private final long origin;
    private final Memory packed;
    private long packedAt;

    private Packer(boolean gather, View view, Memory packed, long packedAt) {
        this.gather = gather;
        this.spread = view.space;
        this.origin = view.origin;
        this.packed = packed;
        this.packedAt = packedAt;
    }

    static void copy(View from, long fromAt, View to, long toAt, long bytes) {
        if (from.hasPieces()) {
            ((Concatenation) from.space).copy(true, from.start + fromAt, bytes, to, toAt);
        } else if (to.hasPieces()) {
            ((Concatenation) to.space).copy(false, to.start + toAt, bytes, from, fromAt);
        } else if (to.contiguous) {
            from.layout().visitBytes(fromAt, bytes, new Packer(true, from, (Memory) to.space, to.start + toAt));
        } else if (from.contiguous) {
            to.layout().visitBytes(toAt, bytes, new Packer(false, to, (Memory) from.space, from.start + fromAt));
        } else {
            Memory stage = STAGING.of(from.primitive());
            for (long done = 0; done < bytes; done += Staging.BYTES) {
                long piece = Math.min(Staging.BYTES, bytes - done);
                from.layout().visitBytes(fromAt + done, piece, new Packer(true, from, stage, 0));
                to.layout().visitBytes(toAt + done, piece, new Packer(false, to, stage, 0));
            }
        }
    }

    @Override
    public void runs(long offset, long length, long count, long stride, Element element) {
        if (!(spread instanceof Memory memory)) {
            ((Concatenation) spread).copyRows(gather, origin + offset, stride, length, count, packed, packedAt);
        } else if (count > 1) {
            StridedCopy.copy(gather, memory, origin + offset, stride, length, count, packed, packedAt);
        } else if (gather) {
            BlockCopy.copy(memory, origin + offset, packed, packedAt, length);
        } else {
            BlockCopy.copy(packed, packedAt, memory, origin + offset, length);
        }
        packedAt += length * count;
    }
}
