package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Graph;
import io.troupe.collectives.Grid;
import io.troupe.collectives.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the calls that make and ask about Cartesian and graph topologies. Ranks are never reordered. */
final class Topologies {
    private Topologies() {}

    static int kind(Context context) {
        if (context.edges != null) {
            return context.edges instanceof GraphEdges ? MPI.GRAPH : MPI.DIST_GRAPH;
        }
        return context.core.topology().isPresent() ? MPI.CART : MPI.UNDEFINED;
    }

    static int inDegree(Communicator core) {
        return degree(core, Graph::sources);
    }

    static int outDegree(Communicator core) {
        return degree(core, Graph::destinations);
    }

    private static int degree(Communicator core, Function<Graph, List<Integer>> side) {
        Topology topology =
                core.topology().orElseThrow(() -> ErrorClass.TOPOLOGY.because("the communicator has no topology"));
        return topology instanceof Graph graph ? side.apply(graph).size() : 2 * ((Grid) topology).dimensions();
    }

    static @Nullable Context cartesian(Context parent, int[] dims, boolean[] periods) {
        Grid grid = parent.orRefuse(() -> {
            Grid made = grid(dims, periods);
            requireRoom(ErrorClass.ARG, made.size(), parent);
            return made;
        });
        return onFirst(grid.size(), parent, core -> Context.of(core.cartesian(grid)));
    }

    private static Grid grid(int[] dims, boolean[] periods) {
        return ErrorClass.DIMS.ifRefused(() -> Grid.of(dims).periodic(Arrays.copyOf(periods, dims.length)));
    }

    static Grid grid(Context context) {
        return (Grid) context.core.topology().orElseThrow();
    }

    static CartParms describe(Grid grid, int rank) {
        boolean[] periods = new boolean[grid.dimensions()];
        for (int d = 0; d < periods.length; d++) {
            periods[d] = grid.isPeriodic(d);
        }
        return new CartParms(lengths(grid), periods, grid.coordinates(rank));
    }

    static int rankAt(Grid grid, int[] coordinates) {
        return grid.rank(ErrorClass.ARG.first(grid.dimensions(), "coordinates", coordinates));
    }

    static ShiftParms shift(Grid grid, int rank, int dimension, int steps) {
        return ErrorClass.DIMS.ifRefused(
                () -> new ShiftParms(grid.shift(rank, dimension, -steps), grid.shift(rank, dimension, steps)));
    }

    static Context subgrid(Context parent, boolean[] kept) {
        return Context.of(parent.core.subgrid(Arrays.copyOf(kept, grid(parent).dimensions())));
    }

    static void fillIn(int nodes, int[] dims) {
        System.arraycopy(lengths(ErrorClass.DIMS.ifRefused(() -> Grid.balanced(nodes, dims))), 0, dims, 0, dims.length);
    }

    private static int[] lengths(Grid grid) {
        return IntStream.range(0, grid.dimensions()).map(grid::length).toArray();
    }

    static int mapToGrid(Context context, int[] dims, boolean[] periods) {
        return map(ErrorClass.DIMS, grid(dims, periods).size(), context);
    }

    /** This rank's place in a topology of some nodes. */
    static int map(ErrorClass tooMany, int nodes, Context context) {
        requireRoom(tooMany, nodes, context);
        return context.rank() < nodes ? context.rank() : MPI.UNDEFINED;
    }

    static @Nullable Context graph(Context parent, int[] index, int[] edges) {
        GraphParms graph = parent.orRefuse(() -> {
            requireRoom(ErrorClass.ARG, index.length, parent);
            return GraphParms.checked(index, edges);
        });
        return onFirst(index.length, parent, core -> {
            List<Integer> neighbors =
                    Arrays.stream(graph.neighbors(core.rank())).boxed().toList();
            return Context.of(core.graph(new Graph(neighbors, neighbors)), new GraphEdges(graph));
        });
    }

    static GraphParms wholeGraph(Context context) {
        if (context.edges instanceof GraphEdges whole) {
            return whole.graph();
        }
        throw ErrorClass.TOPOLOGY.because("the graph is distributed, so no rank knows the whole of it");
    }

    private static void requireRoom(ErrorClass error, int nodes, Context context) {
        if (nodes > context.local.size()) {
            throw error.because(
                    "the topology has " + nodes + " nodes, but there are " + context.local.size() + " ranks");
        }
    }

    /** A topology smaller than its parent takes the first ranks, and the rest get a null communicator. */
    private static @Nullable Context onFirst(int nodes, Context parent, Function<Communicator, Context> make) {
        if (nodes == parent.core.size()) {
            return make.apply(parent.core);
        }
        boolean member = parent.rank() < nodes;
        try (Communicator part = parent.core.split(member ? 0 : 1, 0)) {
            return member ? make.apply(part) : null;
        }
    }
}
