package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.schedule.Block;

/** Data that passes through a {@link Pipeline}, a piece in each chunk. A piece may be empty. */
@FunctionalInterface
interface Lane {
    Block piece(int chunk);

    /** Pieces that lie in one block, at the same places in another. */
    static Lane moved(Lane lane, Block from, Block to) {
        return chunk -> lane.piece(chunk).moved(from, to);
    }
}
