package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

final class CommunicatorChecks extends Checks {
    private int[] members(Group group) throws MPIException {
        return Group.translateRanks(group, fill(group.getSize(), i -> i), world.getGroup());
    }

    /** The world ranks of a communicator, as a collective on it finds them. It is freed. */
    private int[] members(Comm comm) throws MPIException {
        int[] ranks = new int[comm.getSize()];
        comm.allGather(ints(rank), 1, MPI.INT, ranks, 1, MPI.INT);
        assertThat(ranks[comm.getRank()]).isEqualTo(rank);
        assertThat(members(comm.getGroup())).isEqualTo(ranks);
        comm.free();
        return ranks;
    }

    public void groups() throws MPIException {
        Group all = world.getGroup();
        Group ends = all.incl(ints(last, 0));
        Group first = all.rangeIncl(new int[][] {{0, 0, 1}});
        assertThat(members(ends)).containsExactly(last, 0);
        assertThat(members(all.excl(ints(0)))).isEqualTo(fill(last, i -> i + 1));
        assertThat(members(all.rangeExcl(new int[][] {{last, 1, -1}}))).containsExactly(0);
        assertThat(members(Group.union(first, ends))).containsExactly(0, last);
        assertThat(members(Group.intersection(ends, all))).containsExactly(last, 0);
        assertThat(members(Group.difference(ends, first))).containsExactly(last);
        assertThat(ints(first.getRank(), MPI.GROUP_EMPTY.getRank()))
                .containsExactly(rank == 0 ? 0 : MPI.UNDEFINED, MPI.UNDEFINED);
        assertThat(Group.translateRanks(all, ints(0, last, MPI.PROC_NULL), first))
                .containsExactly(0, MPI.UNDEFINED, MPI.PROC_NULL);
        assertThat(Group.compare(Group.difference(all, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertThat(Group.compare(all.rangeIncl(new int[][] {{last, 0, -1}}), all))
                .isEqualTo(MPI.SIMILAR);
        assertThat(Group.compare(first, all)).isEqualTo(MPI.UNEQUAL);
        fails(MPI.ERR_RANK, () -> all.incl(ints(size)));
        fails(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{1, 0, 1}}));
        all.free();
        assertThat(all.isNull()).isTrue();
        fails(MPI.ERR_GROUP, all::getSize);
    }

    public void predefined() throws MPIException {
        assertThat(List.of(world.getName(), MPI.COMM_SELF.getName()))
                .containsExactly("MPI_COMM_WORLD", "MPI_COMM_SELF");
        assertThat(members(MPI.COMM_SELF.dup())).containsExactly(rank);
        assertThat(world.isInter()).isFalse();
        assertThat(world.getRequest()).isNull();
        assertThat(ints(Comm.compare(world, world), Comm.compare(world, MPI.COMM_SELF)))
                .containsExactly(MPI.IDENT, MPI.UNEQUAL);
        fails(MPI.ERR_COMM, world::free);
    }

    public void duplicates() throws MPIException {
        Comm plain = world;
        Info info = new Info();
        List<Comm> copies = List.of(
                world.dup(),
                world.clone(),
                world.dupWithInfo(info),
                world.iDup(),
                plain.dup(),
                plain.clone(),
                plain.dupWithInfo(info),
                plain.iDup());
        for (Comm copy : copies) {
            if (copy.getRequest() != null) {
                copy.getRequest().waitFor();
            }
            assertThat(copy).isExactlyInstanceOf(Intracomm.class);
            assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
            assertThat(Comm.compare(copy, world)).isEqualTo(MPI.CONGRUENT);
            assertThat(members(copy)).isEqualTo(fill(size, i -> i));
            assertThat(copy.isNull()).isTrue();
            fails(MPI.ERR_COMM, copy::getSize);
        }
    }

    public void iDupReturnsBeforeTheOthersCall() throws MPIException {
        if (rank == 1) {
            world.recv(null, 0, MPI.INT, 0, 0);
        }
        Comm copy = world.iDup();
        if (rank == 0) {
            assertThat(copy.getRequest().test() || copy.isNull()).isFalse();
            world.send(null, 0, MPI.INT, 1, 0);
        }
        copy.getRequest().waitFor();
        copy.disconnect();
        assertThat(copy.isNull()).isTrue();
    }

    public void aPeersFreeFailsNothing() throws MPIException {
        Comm comm = world.dup();
        if (rank == 0) {
            Request receive = comm.iRecv(direct(0), 1, MPI.INT, 1, 0);
            world.barrier();
            comm.send(null, 0, MPI.INT, 1, 0);
            receive.cancel();
            assertThat(receive.waitStatus().isCancelled()).isTrue();
        }
        comm.free();
        if (rank != 0) {
            world.barrier();
        }
    }

    public void splits() throws MPIException {
        Intracomm reversed = world.split(0, -rank);
        assertThat(Comm.compare(reversed, world)).isEqualTo(MPI.SIMILAR);
        assertThat(members(reversed)).isEqualTo(fill(size, i -> last - i));
        assertThat(members(world.split(rank % 2, 0)))
                .isEqualTo(
                        IntStream.range(0, size).filter(i -> i % 2 == rank % 2).toArray());
        assertThat(members(world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL)))
                .isEqualTo(fill(size, i -> last - i));
        assertThat(world.split(rank == 0 ? MPI.UNDEFINED : 1, 0).isNull()).isEqualTo(rank == 0);
        assertThat(world.splitType(rank == 0 ? MPI.UNDEFINED : Comm.TYPE_SHARED, 0, MPI.INFO_NULL)
                        .isNull())
                .isEqualTo(rank == 0);
        fails(MPI.ERR_ARG, () -> world.split(-5, 0));
    }

    public void fromGroups() throws MPIException {
        Group rest = world.getGroup().excl(ints(0));
        for (Comm comm : List.of(world.create(rest), world.createGroup(rest, 3))) {
            assertThat(comm.isNull()).isEqualTo(rank == 0);
            if (rank != 0) {
                assertThat(members(comm)).isEqualTo(members(rest));
            }
        }
        assertThat(world.create(MPI.GROUP_EMPTY).isNull()).isTrue();
        fails(MPI.ERR_TAG, () -> world.createGroup(rest, -1));
    }

    public void namesHintsAndHandlers() throws MPIException {
        Info info = new Info();
        info.set("a", "1");
        Comm comm = world.dupWithInfo(info);
        info.set("b", "2");
        assertThat(comm.getInfo().size()).isEqualTo(1);
        comm.setInfo(info);
        assertThat(comm.getInfo().get("b")).isEqualTo("2");
        assertThat(comm.getName()).isEmpty();
        comm.setName("x".repeat(100));
        assertThat(comm.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
        comm.setErrhandler(MPI.ERRORS_ABORT);
        assertThat(List.of(comm.getErrhandler(), world.getErrhandler()))
                .containsExactly(MPI.ERRORS_ABORT, MPI.ERRORS_RETURN);
        comm.free();
    }

    public void attributesAreCopies() throws MPIException {
        int key = Comm.createKeyval();
        int[] value = {1};
        world.setAttr(key, value);
        value[0] = 2;
        Comm copy = world.dup();
        assertThat(world.split(0, 0).getAttr(key)).isNull();
        world.deleteAttr(key);
        assertThat(world.getAttr(key)).isNull();
        assertThat(copy.getAttr(key)).isEqualTo(ints(1));
        fails(0, () -> world.setAttr(key, new Object()));
        Comm.freeKeyval(key);
        fails(MPI.ERR_OTHER, () -> Comm.freeKeyval(key));
    }
}
