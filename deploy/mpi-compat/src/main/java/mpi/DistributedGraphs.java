package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes distributed graph topologies. With null weights a graph is unweighted. */
final class DistributedGraphs {
    /** An edge travels as its source, its destination and its weight. */
    private static final int EDGE_INTS = 3;

    private DistributedGraphs() {}

    static Context adjacent(
            Context parent,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights) {
        return open(
                parent,
                parent.orRefuse(() -> new DistGraphNeighbors(
                        ranks(parent, sources, sources.length),
                        weights(sourceWeights, sources.length),
                        ranks(parent, destinations, destinations.length),
                        weights(destinationWeights, destinations.length),
                        sourceWeights != null)));
    }

    /** Any rank may give any edge, so each is first sent to its two ends. */
    static Context general(Context parent, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        List<int[]> own =
                deliver(parent.core, parent.orRefuse(() -> edges(parent, sources, degrees, destinations, weights)));
        List<int[]> in = own.stream().filter(edge -> edge[1] == parent.rank()).toList();
        List<int[]> out = own.stream().filter(edge -> edge[0] == parent.rank()).toList();
        return open(
                parent,
                new DistGraphNeighbors(column(in, 0), column(in, 2), column(out, 1), column(out, 2), weights != null));
    }

    static DistGraphNeighbors neighbors(Context context) {
        if (context.edges instanceof DistributedEdges own) {
            return own.neighbors();
        }
        throw ErrorClass.TOPOLOGY.because("the graph is not a distributed one");
    }

    private static List<int[]> edges(
            Context parent, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] from = ranks(parent, sources, sources.length);
        int[] counts = ErrorClass.ARG.first(from.length, "degrees", degrees);
        Arrays.stream(counts).forEach(count -> ErrorClass.ARG.requireNotNegative("degree", count));
        int[] to = ranks(parent, destinations, Arrays.stream(counts).sum());
        int[] weight = weights(weights, to.length);
        List<int[]> edges = new ArrayList<>();
        for (int i = 0; i < from.length; i++) {
            for (int k = 0; k < counts[i]; k++) {
                edges.add(new int[] {from[i], to[edges.size()], weight[edges.size()]});
            }
        }
        return edges;
    }

    private static List<int[]> deliver(Communicator core, List<int[]> edges) {
        List<IntStream.Builder> outgoing =
                Stream.generate(IntStream::builder).limit(core.size()).toList();
        for (int[] edge : edges) {
            IntStream.of(edge[0], edge[1])
                    .distinct()
                    .forEach(end -> Arrays.stream(edge).forEach(outgoing.get(end)));
        }
        List<Data> send =
                outgoing.stream().map(ints -> Data.of(ints.build().toArray())).toList();
        long[] counts = send.stream().mapToLong(Data::count).toArray();
        core.alltoall(Data.of(counts));
        int[] received = new int[Math.toIntExact(Arrays.stream(counts).sum())];
        core.alltoallv(send, Data.of(received).blocks(counts));
        return IntStream.range(0, received.length / EDGE_INTS)
                .mapToObj(i -> Arrays.copyOfRange(received, i * EDGE_INTS, (i + 1) * EDGE_INTS))
                .toList();
    }

    private static int[] column(List<int[]> edges, int part) {
        return edges.stream().mapToInt(edge -> edge[part]).toArray();
    }

    private static int[] ranks(Context parent, int[] ranks, int count) {
        int[] used = ErrorClass.ARG.first(count, "neighbours", ranks);
        Arrays.stream(used).forEach(rank -> ErrorClass.ARG.requireRank("neighbour", rank, parent.core.size()));
        return used;
    }

    private static int[] weights(int @Nullable [] weights, int count) {
        int[] used = weights == null ? new int[count] : ErrorClass.ARG.first(count, "weights", weights);
        Arrays.stream(used).forEach(weight -> ErrorClass.ARG.requireNotNegative("weight", weight));
        return used;
    }

    private static Context open(Context parent, DistGraphNeighbors neighbors) {
        return Context.of(parent.core.graph(neighbors.toGraph()), new DistributedEdges(neighbors));
    }
}
