package mpi;

import java.util.Arrays;

/** A whole graph: all nodes' edges in one list, and for each node the index at which its own end. */
public final class GraphParms {
    private final int[] index;
    private final int[] edges;

    private GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }

    static GraphParms checked(int[] index, int[] edges) {
        int end = 0;
        for (int next : index) {
            ErrorClass.ARG.requireNotNegative("degree", (long) next - end);
            end = next;
        }
        int[] used = ErrorClass.ARG.first(end, "edges", edges);
        Arrays.stream(used).forEach(node -> ErrorClass.ARG.requireRank("node", node, index.length));
        return new GraphParms(index.clone(), used);
    }

    int[] neighbors(int rank) {
        ErrorClass.RANK.requireRank("node", rank, index.length);
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }

    public int getIndexCount() {
        return index.length;
    }

    public int getIndex(int i) {
        return index[i];
    }

    public int getEdgeCount() {
        return edges.length;
    }

    public int getEdge(int i) {
        return edges[i];
    }
}
