package io.troupe.collectives.internal.algorithm.pattern;

import static java.lang.Math.floorMod;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import io.troupe.collectives.internal.schedule.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's call as an algorithm sees it. In place is already resolved: {@code input} is wherever the contribution
 * lies, and so may be {@code output} or a part of it.
 *
 * <p>Terms kept throughout: p is the number of ranks and n the bytes of the vector, or of one block. A <em>segment</em>
 * is what a rank works on at a time, a <em>slab</em> is a few segments that go through every phase together, and a
 * <em>piece</em> is what a chain of ranks passes on at a time: part of a segment between hosts, and all of it within
 * one.
 *
 * @param segment bytes in a segment, a multiple of the unit
 */
public record Call(Shape shape, Place place, Block input, Block output, long segment) {
    static final int SEGMENTS_IN_SLAB = 8;

    /** A small piece is passed on sooner, and a large one costs less to send. */
    static final int PIECES_IN_SEGMENT = 8;

    /** Pieces grow to a segment rather than outnumber this, which bounds a schedule's length. */
    private static final long USUAL_MAX_PIECES = 1 << 14;

    /** Segments grow rather than outnumber this, which bounds a schedule's length. */
    private static final long MAX_SEGMENTS = 1 << 16;

    public static Call of(Shape shape, Place place, long segmentSize) {
        long unit = unitOf(shape);
        long wanted = Math.max(segmentSize, agreedBytes(shape) / MAX_SEGMENTS);
        long segment = Math.max(1, wanted / unit) * unit;
        return new Call(shape, place, inputOf(shape, place.rank()), outputOf(shape, place.rank()), segment);
    }

    public int rank() {
        return place.rank();
    }

    public int size() {
        return place.size();
    }

    public int root() {
        return shape.root();
    }

    public boolean isRoot() {
        return rank() == root();
    }

    public long unit() {
        return unitOf(shape);
    }

    /** The size that all ranks know: the vector, or the mean block, or 0 where each knows only its own counts. */
    public long agreedBytes() {
        return agreedBytes(shape);
    }

    /** Where {@link #agreedBytes()} is a mean, the most that it is the mean of. */
    public long longestAgreedBlock() {
        return switch (shape.collective()) {
            case ALLGATHER, ALLGATHERV, REDUCE_SCATTER ->
                IntStream.range(0, size())
                        .mapToLong(shape.received()::bytes)
                        .max()
                        .orElseThrow();
            default -> agreedBytes();
        };
    }

    /** Whether it reduces with an op that does not commute. */
    public boolean keepsRankOrder() {
        return switch (shape.collective()) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> !shape.commutative();
            default -> false;
        };
    }

    /** The rank that is {@code distance} further round the ring of all ranks; negative goes back. */
    public int ahead(int distance) {
        return floorMod(rank() + distance, size());
    }

    public Pieces sent() {
        return Pieces.of(input, input.space() == Space.OUTPUT ? shape.received() : shape.sent());
    }

    public Pieces received() {
        return Pieces.of(output, shape.received());
    }

    public long slab() {
        return segment * SEGMENTS_IN_SLAB;
    }

    /** The bytes of a piece, when so many are moved in all. Within one host it is a segment. */
    public long piece(long moved) {
        return isOnOneHost()
                ? segment
                : wholeItems(Math.max(segment / PIECES_IN_SEGMENT, Math.min(segment, moved / USUAL_MAX_PIECES)));
    }

    public boolean isOnOneHost() {
        return Collections.frequency(place.hosts(), place.hosts().get(0)) == size();
    }

    /** Rounds down to a multiple of the unit, but not to nothing. */
    public long wholeItems(long bytes) {
        return Math.max(1, bytes / unit()) * unit();
    }

    /** Cuts a call whose input and output are one length into calls on at most so many bytes; at least one. */
    public List<Call> slices(long bytes) {
        List<Call> slices = new ArrayList<>();
        for (long at : Pieces.starts(input.bytes(), bytes)) {
            slices.add(new Call(shape, place, input.clip(at, bytes), output.clip(at, bytes), segment));
        }
        return slices;
    }

    private static long unitOf(Shape shape) {
        return Math.max(1, shape.unit());
    }

    private static long agreedBytes(Shape shape) {
        return switch (shape.collective()) {
            case BCAST, GATHER, SCATTER, ALLTOALL, REDUCE, ALLREDUCE, SCAN, EXSCAN -> shape.bytes();
            case ALLGATHER, ALLGATHERV, REDUCE_SCATTER ->
                shape.received().total() / shape.received().count();
            case BARRIER, GATHERV, SCATTERV, ALLTOALLV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> 0;
        };
    }

    private static Block inputOf(Shape shape, int rank) {
        boolean rootInPlace = shape.inPlace() && rank == shape.root();
        Space space = shape.inPlace() ? Space.OUTPUT : Space.INPUT;
        Sizes received = shape.received();
        return switch (shape.collective()) {
            case BARRIER -> Block.EMPTY;
            case BCAST -> start(Space.OUTPUT, shape.bytes());
            case GATHER, GATHERV ->
                rootInPlace ? blockOf(Space.OUTPUT, received, rank) : start(Space.INPUT, shape.bytes());
            case ALLGATHER, ALLGATHERV ->
                shape.inPlace() ? blockOf(Space.OUTPUT, received, rank) : start(Space.INPUT, received.bytes(rank));
            case SCATTER, SCATTERV, NEIGHBOR_ALLTOALL ->
                start(Space.INPUT, shape.sent().total());
            case ALLTOALL, ALLTOALLV ->
                start(space, shape.inPlace() ? received.total() : shape.sent().total());
            case REDUCE -> start(rootInPlace ? Space.OUTPUT : Space.INPUT, shape.bytes());
            case ALLREDUCE, SCAN, EXSCAN -> start(space, shape.bytes());
            case REDUCE_SCATTER -> start(space, received.total());
            case NEIGHBOR_ALLGATHER -> start(Space.INPUT, shape.bytes());
        };
    }

    private static Block outputOf(Shape shape, int rank) {
        return switch (shape.collective()) {
            case BARRIER -> Block.EMPTY;
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> start(Space.OUTPUT, shape.bytes());
            // In place the root's block stays where it is, and copying a block onto itself is dropped.
            case SCATTER, SCATTERV ->
                shape.inPlace() && rank == shape.root()
                        ? blockOf(Space.INPUT, shape.sent(), rank)
                        : start(Space.OUTPUT, shape.bytes());
            case REDUCE_SCATTER -> start(Space.OUTPUT, shape.received().bytes(rank));
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL ->
                start(Space.OUTPUT, shape.received().total());
        };
    }

    private static Block start(Space space, long bytes) {
        return new Block(space, 0, bytes);
    }

    private static Block blockOf(Space space, Sizes sizes, int index) {
        return new Block(space, sizes.offset(index), sizes.bytes(index));
    }
}
