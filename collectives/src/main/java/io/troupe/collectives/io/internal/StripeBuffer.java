package io.troupe.collectives.io.internal;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.RunVisitor;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.memory.StridedCopy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * Moves a stripe between the file and its shares, which are packed one after another in a heap buffer. It goes through
 * an image of that stretch of the file, so that runs which adjoin there take one system call, whoever they belong to.
 */
final class StripeBuffer {
    /** Reading this many unwanted bytes costs about as much as one more system call. */
    private static final int MAX_HOLE_READ = 8192;

    private final Storage storage;
    private final Scratch scratch = new Scratch();

    StripeBuffer(Storage storage) {
        this.storage = storage;
    }

    /** Writes no hole, not even with its old contents, which another writer may be changing. */
    void write(Stripe stripe, ByteBuffer packed) throws IOException {
        if (stripe.isOneRun()) {
            storage.write(packed.slice(), stripe.start());
            return;
        }
        byte[] image = scratch.atLeast(stripe.length());
        new Shuffle(false, image, packed).move(stripe);
        BitSet covered = Coverage.of(stripe);
        for (int from = 0, to; from >= 0; from = covered.nextSetBit(to)) {
            to = covered.nextClearBit(from);
            storage.write(ByteBuffer.wrap(image, from, to - from), stripe.start() + from);
        }
    }

    void read(Stripe stripe, ByteBuffer packed) throws IOException {
        if (stripe.isOneRun()) {
            storage.read(packed.slice(), stripe.start());
            return;
        }
        byte[] image = scratch.atLeast(stripe.length());
        BitSet covered = Coverage.of(stripe);
        for (int from = 0, to; from >= 0; from = covered.nextSetBit(to)) {
            to = endOfRead(covered, from);
            storage.read(ByteBuffer.wrap(image, from, to - from), stripe.start() + from);
        }
        new Shuffle(true, image, packed).move(stripe);
    }

    private static int endOfRead(BitSet covered, int from) {
        int last = from;
        for (int further; (further = covered.previousSetBit(last + MAX_HOLE_READ)) > last; ) {
            last = further;
        }
        return last + 1;
    }

    /** Gathers shares out of the image, or scatters them into it. */
    private static final class Shuffle implements RunVisitor {
        private final boolean gather;
        private final Memory image;
        private final Memory packed;
        private long packedAt;

        Shuffle(boolean gather, byte[] image, ByteBuffer packed) {
            this.gather = gather;
            this.image = Memory.ofArray(image, Primitive.BYTE, image.length);
            this.packed = Memory.ofArray(packed.array(), Primitive.BYTE, packed.array().length);
            this.packedAt = (long) packed.arrayOffset() + packed.position();
        }

        void move(Stripe stripe) {
            stripe.shares().forEach(share -> share.visit(stripe.start(), this));
        }

        @Override
        public void runs(long offset, long length, long count, long stride, Element element) {
            StridedCopy.copy(gather, image, offset, stride, length, count, packed, packedAt);
            packedAt += length * count;
        }
    }
}
