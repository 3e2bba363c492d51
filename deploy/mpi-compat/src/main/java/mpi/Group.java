package mpi;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. */
public final class Group implements Freeable {
    private volatile io.troupe.collectives.@Nullable Group ranks;

    Group(io.troupe.collectives.Group ranks) {
        this.ranks = ranks;
    }

    io.troupe.collectives.Group ranks() {
        io.troupe.collectives.Group live = ranks;
        if (live == null) {
            throw ErrorClass.GROUP.because("the group is null");
        }
        return live;
    }

    private static Group made(Supplier<io.troupe.collectives.Group> call) throws MPIException {
        return new Group(Errors.WORLD.get(() -> ErrorClass.RANK.ifRefused(call)));
    }

    public int getSize() throws MPIException {
        return Errors.WORLD.get(() -> ranks().size());
    }

    public int getRank() throws MPIException {
        return Errors.WORLD.get(() -> Job.current().rankIn(ranks()));
    }

    @Override
    public void free() throws MPIException {
        Errors.WORLD.run(() -> {
            ranks();
            if (this != MPI.GROUP_EMPTY) {
                ranks = null;
            }
        });
    }

    public boolean isNull() {
        return ranks == null;
    }

    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errors.WORLD.get(() -> {
            io.troupe.collectives.Group from = group1.ranks();
            io.troupe.collectives.Group to = group2.ranks();
            IntUnaryOperator translate =
                    rank -> from.translate(ErrorClass.RANK.requireRank("member", rank, from.size()), to)
                            .orElse(MPI.UNDEFINED);
            return Arrays.stream(ranks1)
                    .map(rank -> rank == MPI.PROC_NULL ? rank : translate.applyAsInt(rank))
                    .toArray();
        });
    }

    public static int compare(Group group1, Group group2) throws MPIException {
        return Errors.WORLD.get(() -> compare(group1.ranks(), group2.ranks()));
    }

    static int compare(io.troupe.collectives.Group one, io.troupe.collectives.Group other) {
        if (one.equals(other)) {
            return MPI.IDENT;
        }
        return one.size() == other.size() && one.difference(other).size() == 0 ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    public static Group union(Group group1, Group group2) throws MPIException {
        return made(() -> group1.ranks().union(group2.ranks()));
    }

    public static Group intersection(Group group1, Group group2) throws MPIException {
        return made(() -> group1.ranks().intersection(group2.ranks()));
    }

    public static Group difference(Group group1, Group group2) throws MPIException {
        return made(() -> group1.ranks().difference(group2.ranks()));
    }

    public Group incl(int[] ranks) throws MPIException {
        return made(() -> ranks().include(ranks));
    }

    public Group excl(int[] ranks) throws MPIException {
        return made(() -> ranks().exclude(ranks));
    }

    public Group rangeIncl(int[][] ranges) throws MPIException {
        return made(() -> ranks().include(expand(ranges)));
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return made(() -> ranks().exclude(expand(ranges)));
    }

    private int[] expand(int[][] ranges) {
        return Arrays.stream(ranges)
                .flatMapToInt(range -> expand(ErrorClass.ARG.first(3, "numbers in a range", range)))
                .toArray();
    }

    /** A range is first, last and stride. As in Open MPI, the last may be one past the group's end if it is skipped. */
    private IntStream expand(int[] range) {
        int size = ranks().size();
        int first = ErrorClass.RANK.requireRank("first", range[0], size);
        int last = ErrorClass.RANK.requireRank("last", range[1], size + 1);
        int stride = range[2];
        if (stride == 0 || (long) (last - first) * stride < 0) {
            throw ErrorClass.RANK.because("a stride of " + stride + " does not lead from " + first + " to " + last);
        }
        return IntStream.rangeClosed(0, (last - first) / stride).map(step -> first + step * stride);
    }
}
