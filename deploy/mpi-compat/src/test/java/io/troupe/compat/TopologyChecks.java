package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Datatype;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

final class TopologyChecks extends Checks {
    private static final Datatype INT = MPI.INT;

    private CartComm line(boolean periodic) throws MPIException {
        return world.createCart(ints(size), new boolean[] {periodic}, true);
    }

    public void dims() throws MPIException {
        int[] dims = {0, 2, 0};
        CartComm.createDims(24, dims);
        assertThat(dims).containsExactly(4, 2, 3);
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, ints(2, 0)));
    }

    public void grid() throws MPIException {
        CartComm grid = world.createCart(ints(1, size), new boolean[] {false, true}, false);
        CartParms parms = grid.getTopo();
        assertThat(ints(parms.getDimCount(), parms.getDim(1), parms.getCoord(1)))
                .containsExactly(2, size, rank);
        assertThat(List.of(parms.getPeriod(0), parms.getPeriod(1))).containsExactly(false, true);
        assertThat(grid.getRank(ints(0, -1))).isEqualTo(last);
        assertThat(grid.getCoords(1)).containsExactly(0, 1);
        ShiftParms around = grid.shift(1, 1);
        assertThat(ints(
                        around.getRankSource(),
                        around.getRankDest(),
                        grid.shift(0, 1).getRankDest()))
                .containsExactly(previous, next, MPI.PROC_NULL);
        assertThat(grid.sub(new boolean[] {false, true}).getTopo().getDim(0)).isEqualTo(size);
        assertThat(grid.sub(new boolean[] {false, false}).getSize()).isEqualTo(1);
        assertThat(grid.map(ints(1), new boolean[1])).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
        for (CartComm copy : List.of(grid.dup(), grid.clone(), grid.iDup(), grid.dupWithInfo(MPI.INFO_NULL))) {
            assertThat(ints(copy.getTopology(), copy.getTopo().getDim(1))).containsExactly(MPI.CART, size);
        }
        assertThat(grid.split(0, 0).getTopology()).isEqualTo(MPI.UNDEFINED);
        fails(MPI.ERR_ARG, () -> grid.getRank(ints(1, 0)));
        fails(MPI.ERR_RANK, () -> grid.getCoords(size));
        fails(MPI.ERR_DIMS, () -> grid.shift(2, 1));
    }

    public void ranksBeyondATopologyGetNull() throws MPIException {
        assertThat(world.createCart(ints(last), new boolean[1], false).isNull()).isEqualTo(rank == last);
        assertThat(world.createGraph(ints(0), ints(), false).isNull()).isEqualTo(rank > 0);
        fails(MPI.ERR_ARG, () -> world.createCart(ints(size + 1), new boolean[1], false));
    }

    public void graph() throws MPIException {
        // A star around rank 0.
        int[] index = fill(size, i -> last + i);
        int[] edges = fill(2 * last, i -> i < last ? i + 1 : 0);
        GraphComm star = world.createGraph(index, edges, false);
        GraphParms parms = star.getDims();
        assertThat(fill(parms.getIndexCount(), parms::getIndex)).isEqualTo(index);
        assertThat(fill(parms.getEdgeCount(), parms::getEdge)).isEqualTo(edges);
        assertThat(star.map(ints(0), ints())).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
        for (GraphComm copy : List.of(star.dup(), star.clone(), star.iDup(), star.dupWithInfo(MPI.INFO_NULL))) {
            int[] heard = new int[rank == 0 ? last : 1];
            copy.neighborAllGather(ints(rank), 1, INT, heard, 1, INT);
            assertThat(copy.getNeighbors(rank))
                    .isEqualTo(heard)
                    .isEqualTo(rank == 0 ? fill(last, i -> i + 1) : ints(0));
            assertThat(copy.getTopology()).isEqualTo(MPI.GRAPH);
        }
        fails(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
    }

    private void assertRing(GraphComm ring, boolean weighted) throws MPIException {
        DistGraphNeighbors own = ring.getDistGraphNeighbors();
        assertThat(ints(
                        ring.getTopology(),
                        own.getInDegree(),
                        own.getOutDegree(),
                        own.getSource(0),
                        own.getDestination(0)))
                .containsExactly(MPI.DIST_GRAPH, 1, 1, previous, next);
        assertThat(own.isWeighted()).isEqualTo(weighted);
        if (weighted) {
            assertThat(ints(own.getSourceWeight(0), own.getDestinationWeight(0)))
                    .containsExactly(5 + previous, 5 + rank);
        }
        int[] heard = unset(1);
        ring.neighborAllToAll(ints(rank), 1, INT, heard, 1, INT);
        assertThat(heard).containsExactly(previous);
        fails(MPI.ERR_TOPOLOGY, ring::getDims);
    }

    public void distributedGraphs() throws MPIException {
        Info none = MPI.INFO_NULL;
        int given = rank == 0 ? size : 0;
        assertRing(
                world.createDistGraph(
                        fill(given, i -> i),
                        fill(given, i -> 1),
                        fill(given, i -> (i + 1) % size),
                        fill(given, i -> 5 + i),
                        none,
                        false),
                true);
        assertRing(world.createDistGraph(ints(previous), ints(1), ints(rank), none, false), false);
        assertRing(
                world.createDistGraphAdjacent(
                        ints(previous), ints(5 + previous), ints(next), ints(5 + rank), none, false),
                true);
        assertRing(world.createDistGraphAdjacent(ints(previous), ints(next), none, true), false);
        fails(MPI.ERR_ARG, () -> world.createDistGraphAdjacent(ints(size), ints(), none, false));
    }

    public void neighborCollectives() throws MPIException {
        CartComm open = line(false);
        int[] heard = {rank == 0 ? UNSET : previous, rank == last ? UNSET : next};
        int[] ones = {1, 1};
        int[] swapped = {1, 0};
        inEveryForm(
                ints(rank),
                unset(2),
                heard,
                (s, r) -> open.neighborAllGather(s, 1, INT, r, 1, INT),
                (s, r) -> open.iNeighborAllGather(s, 1, INT, r, 1, INT));
        inEveryForm(
                ints(rank),
                unset(2),
                ints(heard[1], heard[0]),
                (s, r) -> open.neighborAllGatherv(s, 1, INT, r, ones, swapped, INT),
                (s, r) -> open.iNeighborAllGatherv(s, 1, INT, r, ones, swapped, INT));
        CartComm ring = line(true);
        int[] sent = {10 + rank, 20 + rank};
        inEveryForm(
                sent,
                unset(2),
                ints(20 + previous, 10 + next),
                (s, r) -> ring.neighborAllToAll(s, 1, INT, r, 1, INT),
                (s, r) -> ring.iNeighborAllToAll(s, 1, INT, r, 1, INT));
        inEveryForm(
                sent,
                unset(2),
                ints(20 + next, 10 + previous),
                (s, r) -> ring.neighborAllToAllv(s, ones, swapped, INT, r, ones, swapped, INT),
                (s, r) -> ring.iNeighborAllToAllv(s, ones, swapped, INT, r, ones, swapped, INT));
        fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(sent, 1, INT, heard, 1, INT));
    }
}
