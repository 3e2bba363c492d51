package io.troupe.collectives.internal.schedule;

/** A run of packed bytes in one space. */
public record Block(Space space, long offset, long bytes) {
    public static final Block EMPTY = new Block(Space.SCRATCH, 0, 0);

    public Block slice(long from, long length) {
        return new Block(space, offset + from, length);
    }
}
