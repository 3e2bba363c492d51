package io.troupe.collectives.internal.schedule;

/** A run of packed bytes in one space. */
public record Block(Space space, long offset, long bytes) {
    public static final Block EMPTY = new Block(Space.SCRATCH, 0, 0);

    public Block slice(long from, long length) {
        return new Block(space, offset + from, length);
    }

    /** As much of {@link #slice} as lies within this block, which may be nothing. */
    public Block clip(long from, long length) {
        long start = Math.min(from, bytes);
        return slice(start, Math.min(length, bytes - start));
    }
}
