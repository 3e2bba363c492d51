package io.troupe.collectives.internal.algorithm.model;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * One call on every rank of a communicator.
 *
 * @param counts units that one rank sends another; collectives with fewer sizes read the diagonal, or only (0, 0)
 * @param inPlace the ranks that call in place, where the collective lets them
 */
public record Scenario(
        Collective collective,
        List<Integer> hosts,
        int root,
        Counts counts,
        long unit,
        boolean commutative,
        BitSet inPlace) {
    @FunctionalInterface
    public interface Counts {
        long between(int from, int to);
    }

    /** Equal blocks of bytes, rooted at 0, out of place, and commutative. */
    public static Scenario of(Collective collective, List<Integer> hosts, long bytes) {
        long unit = reduces(collective) ? Double.BYTES : 1;
        return new Scenario(collective, hosts, 0, (from, to) -> bytes / unit, unit, true, new BitSet());
    }

    /** Consecutive ranks, so many to a host. */
    public static List<Integer> hosts(int size, int ranksPerHost) {
        return IntStream.range(0, size).map(rank -> rank / ranksPerHost).boxed().toList();
    }

    public static boolean reduces(Collective collective) {
        return switch (collective) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> true;
            default -> false;
        };
    }

    /** As opposed to a block for each rank. */
    public static boolean hasOneVector(Collective collective) {
        return collective == Collective.BCAST || (reduces(collective) && collective != Collective.REDUCE_SCATTER);
    }

    public static boolean rooted(Collective collective) {
        return switch (collective) {
            case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }

    public Scenario allInPlace() {
        BitSet all = new BitSet();
        all.set(0, size());
        return new Scenario(collective, hosts, root, counts, unit, commutative, all);
    }

    public Scenario nonCommutative() {
        return new Scenario(collective, hosts, root, counts, unit, false, inPlace);
    }

    public int size() {
        return hosts.size();
    }

    public Schedule plan(Planner planner, int rank) {
        return planner.plan(shape(rank), new Place(rank, hosts, true, List.of(), List.of(), false));
    }

    public List<Schedule> plan(Planner planner) {
        return IntStream.range(0, size()).mapToObj(rank -> plan(planner, rank)).toList();
    }

    Shape shape(int rank) {
        Sizes none = Sizes.NONE;
        long each = unit * counts.between(0, 0);
        long own = unit * counts.between(rank, rank);
        Sizes equal = Sizes.uniform(size(), each);
        boolean isRoot = rank == root;
        return switch (collective) {
            case BARRIER -> shape(rank, 0, none, none);
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> shape(rank, each, none, none);
            case GATHER -> shape(rank, each, none, isRoot ? equal : none);
            case GATHERV -> shape(rank, own, none, isRoot ? diagonal() : none);
            case SCATTER -> shape(rank, each, isRoot ? equal : none, none);
            case SCATTERV -> shape(rank, own, isRoot ? diagonal() : none, none);
            case ALLGATHER -> shape(rank, each, none, equal);
            case ALLGATHERV -> shape(rank, own, none, diagonal());
            case ALLTOALL -> shape(rank, each, equal, equal);
            case ALLTOALLV ->
                shape(rank, own, sizes(to -> counts.between(rank, to)), sizes(from -> counts.between(from, rank)));
            case REDUCE_SCATTER -> {
                Sizes shares = diagonal();
                yield shape(rank, shares.total(), none, shares);
            }
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> throw new IllegalArgumentException("needs a topology");
        };
    }

    private Shape shape(int rank, long bytes, Sizes sent, Sizes received) {
        boolean mayBeInPlace = collective != Collective.BCAST && (rank == root || !rooted(collective));
        return new Shape(collective, root, bytes, sent, received, unit, commutative, mayBeInPlace && inPlace.get(rank));
    }

    private Sizes diagonal() {
        return sizes(rank -> counts.between(rank, rank));
    }

    private Sizes sizes(IntToLongFunction units) {
        return Sizes.of(IntStream.range(0, size())
                .mapToLong(units)
                .map(count -> count * unit)
                .toArray());
    }

    @Override
    public String toString() {
        return "%s of %d units of %d bytes, root %d, commutative %s, in place %s, hosts %s"
                .formatted(collective, counts.between(0, 0), unit, root, commutative, inPlace, hosts);
    }
}
