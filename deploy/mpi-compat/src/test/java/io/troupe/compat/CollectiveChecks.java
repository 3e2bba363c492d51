package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.Collections;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

final class CollectiveChecks extends Checks {
    private static final Datatype INT = MPI.INT;
    private static final int[] NONE = {};

    private final boolean isRoot = rank == last;
    private final int[] own = {10 + rank};
    private final int[] everyones = fill(size, i -> 10 + i);
    private final int[] ownInPlace = fill(size, i -> i == rank ? 10 + i : UNSET);

    /** Rank i has i + 1 copies of its value, and the blocks lie in reverse order with gaps. */
    private final int[] counts = fill(size, i -> i + 1);

    private final int[] places = fill(size, i -> (last - i) * size);
    private final int[] ownBlock = fill(rank + 1, i -> 10 + rank);
    private final int[] blocks = fill(size * size, i -> i % size <= last - i / size ? 10 + last - i / size : UNSET);
    private final int[] ownBlockInPlace = fill(size * size, i -> blocks[i] == 10 + rank ? blocks[i] : UNSET);

    public void barrier() throws MPIException {
        Request early = rank == 0 ? world.iBarrier() : null;
        if (rank == 0) {
            assertThat(early.test()).isFalse();
            world.send(null, 0, INT, 1, 0);
        } else if (rank == 1) {
            world.recv(null, 0, INT, 0, 0);
        }
        (rank == 0 ? early : world.iBarrier()).waitFor();
    }

    public void bcast() throws MPIException {
        inEveryForm(
                NONE,
                own,
                ints(10 + last),
                (s, r) -> world.bcast(r, 1, INT, last),
                (s, r) -> world.iBcast(r, 1, INT, last));
        IntBuffer asBytes = direct(rank + 5);
        world.bcast(asBytes, rank == 0 ? 4 : 1, rank == 0 ? MPI.BYTE : INT, 0);
        assertThat(asBytes.get(0)).isEqualTo(5);
        world.bcast(null, 0, INT, 0);
    }

    public void gather() throws MPIException {
        inEveryForm(
                own,
                unset(size),
                isRoot ? everyones : unset(size),
                (s, r) -> world.gather(s, 1, INT, isRoot ? r : null, 1, INT, last),
                (s, r) -> world.iGather(s, 1, INT, r, 1, INT, last));
        inEveryForm(
                NONE,
                isRoot ? ownInPlace : own,
                isRoot ? everyones : own,
                (s, r) -> world.gather(r, 1, INT, last),
                (s, r) -> world.iGather(r, 1, INT, last));
    }

    public void gatherv() throws MPIException {
        int[] blank = unset(size * size);
        inEveryForm(
                ownBlock,
                blank,
                isRoot ? blocks : blank,
                (s, r) -> world.gatherv(s, rank + 1, INT, r, isRoot ? counts : null, isRoot ? places : null, INT, last),
                (s, r) -> world.iGatherv(s, rank + 1, INT, r, counts, places, INT, last));
        if (isRoot) {
            inEveryForm(
                    NONE,
                    ownBlockInPlace,
                    blocks,
                    (s, r) -> world.gatherv(r, counts, places, INT, last),
                    (s, r) -> world.iGatherv(r, counts, places, INT, last));
        } else {
            inEveryForm(
                    ownBlock,
                    NONE,
                    NONE,
                    (s, r) -> world.gatherv(s, rank + 1, INT, last),
                    (s, r) -> world.iGatherv(s, rank + 1, INT, last));
        }
    }

    public void scatter() throws MPIException {
        inEveryForm(
                everyones,
                unset(1),
                own,
                (s, r) -> world.scatter(isRoot ? s : null, 1, INT, r, 1, INT, last),
                (s, r) -> world.iScatter(s, 1, INT, r, 1, INT, last));
        inEveryForm(
                NONE,
                isRoot ? everyones : unset(1),
                isRoot ? everyones : own,
                (s, r) -> world.scatter(r, 1, INT, last),
                (s, r) -> world.iScatter(r, 1, INT, last));
    }

    public void scatterv() throws MPIException {
        inEveryForm(
                blocks,
                unset(rank + 1),
                ownBlock,
                (s, r) -> world.scatterv(s, counts, places, INT, r, rank + 1, INT, last),
                (s, r) -> world.iScatterv(s, counts, places, INT, r, rank + 1, INT, last));
        if (isRoot) {
            inEveryForm(
                    blocks,
                    NONE,
                    NONE,
                    (s, r) -> world.scatterv(s, counts, places, INT, last),
                    (s, r) -> world.iScatterv(s, counts, places, INT, last));
        } else {
            inEveryForm(
                    NONE,
                    unset(rank + 1),
                    ownBlock,
                    (s, r) -> world.scatterv(r, rank + 1, INT, last),
                    (s, r) -> world.iScatterv(r, rank + 1, INT, last));
        }
        int[] roomy = unset(9);
        world.scatterv(blocks, counts, places, INT, roomy, roomy.length, INT, last);
        assertThat(roomy).isEqualTo(fill(9, i -> i <= rank ? 10 + rank : UNSET));
    }

    public void allGather() throws MPIException {
        inEveryForm(
                own,
                unset(size),
                everyones,
                (s, r) -> world.allGather(s, 1, INT, r, 1, INT),
                (s, r) -> world.iAllGather(s, 1, INT, r, 1, INT));
        inEveryForm(
                NONE,
                ownInPlace,
                everyones,
                (s, r) -> world.allGather(r, 1, INT),
                (s, r) -> world.iAllGather(r, 1, INT));
        inEveryForm(
                ownBlock,
                unset(size * size),
                blocks,
                (s, r) -> world.allGatherv(s, rank + 1, INT, r, counts, places, INT),
                (s, r) -> world.iAllGatherv(s, rank + 1, INT, r, counts, places, INT));
        inEveryForm(
                NONE,
                ownBlockInPlace,
                blocks,
                (s, r) -> world.allGatherv(r, counts, places, INT),
                (s, r) -> world.iAllGatherv(r, counts, places, INT));
    }

    public void allToAll() throws MPIException {
        int[] sent = fill(size, i -> 10 * rank + i);
        int[] received = fill(size, i -> 10 * i + rank);
        int[] reversed = fill(size, i -> received[last - i]);
        int[] ones = fill(size, i -> 1);
        int[] up = fill(size, i -> i);
        int[] down = fill(size, i -> last - i);
        inEveryForm(
                sent,
                unset(size),
                received,
                (s, r) -> world.allToAll(s, 1, INT, r, 1, INT),
                (s, r) -> world.iAllToAll(s, 1, INT, r, 1, INT));
        inEveryForm(
                sent,
                unset(size),
                reversed,
                (s, r) -> world.allToAllv(s, ones, up, INT, r, ones, down, INT),
                (s, r) -> world.iAllToAllv(s, ones, up, INT, r, ones, down, INT));
        Datatype[] types = Collections.nCopies(size, INT).toArray(Datatype[]::new);
        int[] bytesUp = fill(size, i -> 4 * up[i]);
        int[] bytesDown = fill(size, i -> 4 * down[i]);
        inEveryForm(
                sent,
                unset(size),
                reversed,
                (s, r) -> world.allToAllw(s, ones, bytesUp, types, r, ones, bytesDown, types),
                (s, r) -> world.iAllToAllw(s, ones, bytesUp, types, r, ones, bytesDown, types));
        world.allToAll(sent, 1, INT, sent, 1, INT);
        assertThat(sent).isEqualTo(received);
    }

    public void displacementsCountExtents() throws MPIException {
        Datatype column = committed(Datatype.createResized(Datatype.createVector(2, 1, size, INT), 0, 4));
        int[] matrix = new int[2 * size];
        world.allGatherv(ints(rank, 10 + rank), 2, INT, matrix, fill(size, i -> 1), fill(size, i -> i), column);
        assertThat(matrix).isEqualTo(fill(2 * size, i -> i / size * 10 + i % size));
    }

    public void badArgumentsLeaveRanksInStep() throws MPIException {
        int[] all = new int[2 * size];
        fails(MPI.ERR_ROOT, () -> world.bcast(own, 1, INT, size));
        fails(MPI.ERR_COUNT, () -> world.allGather(own, 1, INT, all, -1, INT));
        fails(MPI.ERR_TYPE, () -> world.bcast(own, 1, MPI.DATATYPE_NULL, 0));
        fails(MPI.ERR_BUFFER, () -> world.allToAll(null, 1, INT, all, 1, INT));
        fails(MPI.ERR_TRUNCATE, () -> world.allToAll(all, 2, INT, all.clone(), 1, INT));
        assertThatThrownBy(() -> world.iGather(direct(1), 1, INT, null, 1, INT, 0))
                .isInstanceOf(NullPointerException.class);
        fails(rank == 0 ? MPI.ERR_COUNT : MPI.ERR_OTHER, () -> world.allGather(all, rank == 0 ? -1 : 1, INT));
        allGather();
    }
}
