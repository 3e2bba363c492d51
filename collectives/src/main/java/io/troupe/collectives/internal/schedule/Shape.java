package io.troupe.collectives.internal.schedule;

/**
 * What an algorithm may know of one rank's call. The messages that it plans may not depend on {@code inPlace}, in which
 * ranks can differ.
 *
 * @param root 0 where the collective has none
 * @param bytes the whole vector of a bcast or a reduction; else this rank's own block in a gather, scatter, allgather,
 *     alltoall or neighbour allgather
 * @param sent the blocks that a scatter's root, an alltoall or a neighbour alltoall sends; else {@link Sizes#NONE}
 * @param received the blocks that a gather's root, an allgather, an alltoall or a neighbour collective receives, or
 *     every rank's share in a reduce-scatter; else {@link Sizes#NONE}
 * @param unit a reduction splits only at multiples of this many bytes; 1 for other collectives
 */
public record Shape(
        Collective collective,
        int root,
        long bytes,
        Sizes sent,
        Sizes received,
        long unit,
        boolean commutative,
        boolean inPlace) {}
