package io.troupe.collectives.internal.schedule;

/** A run of packed bytes in one space. */
public record Block(Space space, long offset, long bytes) {
    public static final Block EMPTY = new Block(Space.SCRATCH, 0, 0);

    public Block slice(long from, long length) {
        return new Block(space, offset + from, length);
    }

    /** What lies in both blocks, which may be nothing. They are in one space. */
    public Block overlap(Block other) {
        long start = Math.max(offset, other.offset);
        return new Block(space, start, Math.max(0, Math.min(offset + bytes, other.offset + other.bytes) - start));
    }

    /** This part of one block, at the same place in another. */
    public Block moved(Block from, Block to) {
        return to.clip(offset - from.offset, bytes);
    }

    /** As much of {@link #slice} as lies within this block, which may be nothing. */
    public Block clip(long from, long length) {
        long start = Math.min(from, bytes);
        return slice(start, Math.min(length, bytes - start));
    }
}
