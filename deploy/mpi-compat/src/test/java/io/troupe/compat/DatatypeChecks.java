package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

final class DatatypeChecks extends Checks {
    private static int[] bounds(Datatype type) throws MPIException {
        return ints(type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent());
    }

    /** Which of the ints 0, 1, 2 and so on one item selects. */
    private int[] selected(Datatype type, int ints) throws MPIException {
        int[] received = new int[ints];
        world.sendRecv(direct(fill(20, i -> i)), 1, committed(type), next, 0, received, ints, MPI.INT, previous, 0);
        return received;
    }

    public void unitsAreBaseElements() throws MPIException {
        assertThat(bounds(MPI.INT)).containsExactly(1, 0, 1, 0, 1);
        assertThat(bounds(MPI.INT2)).containsExactly(8, 0, 8, 0, 8);
        assertThat(bounds(MPI.DOUBLE_INT)).containsExactly(12, 0, 16, 0, 12);
        assertThat(bounds(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
        assertThat(bounds(Datatype.createResized(MPI.INT, 4, 10))).containsExactly(1, 1, 2, 0, 1);
        assertThat(bounds(Datatype.createIndexed(ints(1, 2), ints(3, 6), MPI.LONG)))
                .containsExactly(3, 3, 5, 3, 5);
        assertThat(bounds(Datatype.createStruct(ints(1), ints(4), new Datatype[] {MPI.INT})))
                .containsExactly(4, 4, 4, 4, 4);
    }

    public void constructors() throws MPIException {
        assertThat(selected(Datatype.createContiguous(3, MPI.INT), 3)).containsExactly(0, 1, 2);
        assertThat(selected(Datatype.createVector(2, 2, 5, MPI.INT), 4)).containsExactly(0, 1, 5, 6);
        assertThat(selected(Datatype.createHVector(2, 1, 12, MPI.INT), 2)).containsExactly(0, 3);
        assertThat(selected(Datatype.createIndexed(ints(2, 1), ints(4, 1), MPI.INT), 3))
                .containsExactly(4, 5, 1);
        assertThat(selected(Datatype.createHIndexed(ints(1, 1), ints(8, 4), MPI.INT), 2))
                .containsExactly(2, 1);
        assertThat(selected(Datatype.createStruct(ints(1, 1), ints(4, 16), new Datatype[] {MPI.INT, MPI.INT2}), 3))
                .containsExactly(1, 4, 5);
        assertThat(selected(Datatype.createContiguous(2, Datatype.createResized(MPI.INT, 0, 16)), 2))
                .containsExactly(0, 4);
        fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, MPI.INT));
        fails(MPI.ERR_ARG, () -> Datatype.createVector(1, -1, 1, MPI.INT));
        fails(MPI.ERR_TYPE, () -> Datatype.createContiguous(1, MPI.DATATYPE_NULL));
    }

    public void negativeStrideReachesBeforeASliceOfAnArray() throws MPIException {
        int[] reversed = new int[3];
        Datatype backwards = committed(Datatype.createVector(3, 1, -1, MPI.INT));
        world.sendRecv(MPI.slice(ints(1, 2, 3), 2), 1, backwards, rank, 0, reversed, 3, MPI.INT, rank, 0);
        assertThat(reversed).containsExactly(3, 2, 1);
    }

    public void lifeCycle() throws MPIException {
        Datatype pair = Datatype.createContiguous(2, MPI.INT);
        fails(MPI.ERR_TYPE, () -> world.send(new int[2], 1, pair, next, 0));
        pair.commit();
        IntBuffer received = direct(0, 0);
        Request pending = world.iRecv(received, 1, pair, previous, 0);
        Datatype copy = pair.clone();
        pair.free();
        assertThat(pair.isNull()).isTrue();
        world.send(ints(4, 5), 1, copy, next, 0);
        pending.waitFor();
        assertThat(contents(received)).containsExactly(4, 5);
        fails(MPI.ERR_TYPE, pair::getSize);
        fails(MPI.ERR_TYPE, MPI.INT::free);
    }

    public void namesAndAttributes() throws MPIException {
        Datatype type = Datatype.createContiguous(2, MPI.INT);
        assertThat(List.of(type.getName(), MPI.DOUBLE.getName())).containsExactly("", "MPI_DOUBLE");
        type.setName("pair");
        assertThat(type.getName()).isEqualTo("pair");
        int key = Datatype.createKeyval();
        type.setAttr(key, 5);
        assertThat(type.dup().getAttr(key)).isEqualTo(5);
        type.deleteAttr(key);
        assertThat(type.getAttr(key)).isNull();
        Datatype.freeKeyval(key);
        fails(MPI.ERR_OTHER, () -> type.setAttr(key, 5));
    }

    public void packAndUnpack() throws MPIException {
        Datatype strided = committed(Datatype.createVector(2, 1, 2, MPI.INT));
        byte[] packed = new byte[world.packSize(1, strided) + world.packSize(1, MPI.DOUBLE)];
        int position = world.pack(ints(1, 2, 3), 1, strided, packed, 0);
        assertThat(world.pack(new double[] {rank}, 1, MPI.DOUBLE, packed, position))
                .isEqualTo(16);
        world.sendRecvReplace(packed, 16, MPI.PACKED, next, 0, previous, 0);
        int[] pair = new int[2];
        double[] sender = new double[1];
        assertThat(world.unpack(packed, world.unpack(packed, 0, pair, 2, MPI.INT), sender, 1, MPI.DOUBLE))
                .isEqualTo(16);
        assertThat(pair).containsExactly(1, 3);
        assertThat(sender).containsExactly(previous);
        fails(MPI.ERR_TRUNCATE, () -> world.pack(pair, 2, MPI.INT, packed, 12));
        fails(MPI.ERR_TRUNCATE, () -> world.unpack(packed, 12, pair, 2, MPI.INT));
    }

    public void countsAgainstElements() throws MPIException {
        Datatype triple = committed(Datatype.createContiguous(3, MPI.INT));
        Status status = world.sendRecv(new int[4], 4, MPI.INT, next, 0, new int[6], 2, triple, previous, 0);
        assertThat(ints(
                        status.getCount(triple),
                        status.getElements(triple),
                        status.getCount(MPI.BYTE),
                        status.getElements(MPI.INT2)))
                .containsExactly(MPI.UNDEFINED, 4, 16, 2);
        assertThat(status.getCount(committed(Datatype.createContiguous(0, MPI.INT))))
                .isZero();
        status.setElements(triple, 7);
        assertThat(status.getCount(MPI.INT)).isEqualTo(7);
        status.setElementsX(MPI.INT, new Count(1L << 33));
        assertThat(status.getElementsX(MPI.SHORT).getCount()).isEqualTo(1L << 34);
        assertThat(status.getElements(MPI.INT)).isEqualTo(MPI.UNDEFINED);
        status.setCancelled(true);
        assertThat(status.isCancelled()).isTrue();
    }
}
