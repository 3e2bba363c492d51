package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.TroupeInterop;

/** Between the even ranks and the odd ones. */
final class IntercommChecks extends Checks {
    private static final Datatype INT = MPI.INT;

    private final boolean even = rank % 2 == 0;
    private final int[] theirs =
            IntStream.range(0, size).filter(i -> i % 2 != rank % 2).toArray();
    private final Intracomm local;
    private final Intercomm inter;

    IntercommChecks() throws MPIException {
        local = world.split(rank % 2, 0);
        inter = world.createIntercomm(local, 0, even ? 1 : 0, 7);
    }

    private void assertJoinsBothGroups(Intercomm comm) throws MPIException {
        int[] heard = new int[comm.getRemoteSize()];
        comm.allGather(ints(rank), 1, INT, heard, 1, INT);
        assertThat(heard).isEqualTo(theirs);
        assertThat(Comm.compare(comm, inter)).isEqualTo(MPI.CONGRUENT);
        comm.disconnect();
    }

    /** The root argument when the root is the last rank of the even group, or of the odd one. */
    private int root(boolean evenGroup) throws MPIException {
        if (even != evenGroup) {
            return theirs.length - 1;
        }
        return inter.getRank() == inter.getSize() - 1 ? MPI.ROOT : MPI.PROC_NULL;
    }

    public void shape() throws MPIException {
        assertThat(inter.isInter()).isTrue();
        assertThat(ints(inter.getRank(), inter.getSize())).containsExactly(rank / 2, size - theirs.length);
        assertThat(Group.compare(inter.getRemoteGroup(), world.getGroup().incl(theirs)))
                .isEqualTo(MPI.IDENT);
        assertThat(Group.compare(inter.getGroup(), local.getGroup())).isEqualTo(MPI.IDENT);
        for (Intercomm copy : List.of(inter.dup(), inter.clone(), inter.iDup(), inter.dupWithInfo(MPI.INFO_NULL))) {
            assertJoinsBothGroups(copy);
        }
        fails(MPI.ERR_COMM, () -> TroupeInterop.communicator(inter));
        fails(MPI.ERR_ARG, () -> world.createIntercomm(local, 0, size, 0));
    }

    public void aLeadersFailureReachesItsGroup() throws MPIException {
        Intracomm peer = MPI.COMM_SELF.dup();
        if (rank == 0) {
            // A stray message with the leaders' tag, longer than any group.
            peer.bSend(unset(size + 1), size + 1, INT, 0, 5);
        }
        fails(MPI.ERR_TRUNCATE, () -> peer.createIntercomm(world, 0, 0, 5));
    }

    public void messagesNameRemoteRanks() throws MPIException {
        for (int peer = 0; peer < theirs.length; peer++) {
            inter.send(ints(rank), 1, INT, peer, 0);
        }
        for (int i = 0; i < theirs.length; i++) {
            IntBuffer sender = direct(UNSET);
            int source = inter.probe(MPI.ANY_SOURCE, 0).getSource();
            assertThat(inter.iRecv(sender, 1, INT, source, 0).waitStatus().getSource())
                    .isEqualTo(source);
            assertThat(sender.get(0)).isEqualTo(theirs[source]);
        }
        fails(MPI.ERR_RANK, () -> inter.send(null, 0, INT, theirs.length, 0));
        inter.barrier();
    }

    public void merge() throws MPIException {
        assertThat(inter.merge(even).getRank()).isEqualTo(rank / 2 + (even ? theirs.length : 0));
        assertThat(inter.merge(false).getRank()).isEqualTo(rank / 2 + (even ? 0 : theirs.length));
    }

    public void rootedCollectives() throws MPIException {
        for (boolean evenGroup : new boolean[] {true, false}) {
            int root = root(evenGroup);
            int[] blank = unset(theirs.length);
            inEveryForm(
                    ints(),
                    ints(rank),
                    ints(root >= 0 ? theirs[root] : rank),
                    (s, r) -> inter.bcast(r, 1, INT, root),
                    (s, r) -> inter.iBcast(r, 1, INT, root));
            inEveryForm(
                    ints(rank),
                    blank,
                    root == MPI.ROOT ? theirs : blank,
                    (s, r) -> inter.gather(s, 1, INT, r, 1, INT, root),
                    (s, r) -> inter.iGather(s, 1, INT, r, 1, INT, root));
            inEveryForm(
                    theirs,
                    unset(1),
                    ints(root >= 0 ? rank : UNSET),
                    (s, r) -> inter.scatter(s, 1, INT, r, 1, INT, root),
                    (s, r) -> inter.iScatter(s, 1, INT, r, 1, INT, root));
            inEveryForm(
                    ints(rank),
                    unset(1),
                    ints(root == MPI.ROOT ? Arrays.stream(theirs).sum() : UNSET),
                    (s, r) -> inter.reduce(s, r, 1, INT, MPI.SUM, root),
                    (s, r) -> inter.iReduce(s, r, 1, INT, MPI.SUM, root));
        }
        fails(MPI.ERR_ROOT, () -> inter.bcast(null, 0, INT, size));
    }

    public void crosswiseCollectives() throws MPIException {
        inEveryForm(
                fill(theirs.length, i -> 10 * rank + theirs[i]),
                unset(theirs.length),
                fill(theirs.length, i -> 10 * theirs[i] + rank),
                (s, r) -> inter.allToAll(s, 1, INT, r, 1, INT),
                (s, r) -> inter.iAllToAll(s, 1, INT, r, 1, INT));
        Op digits = new Op(new ReductionChecks.Digits(), false);
        int[] inOrder = {Arrays.stream(theirs).reduce(0, (digitsSoFar, peer) -> 10 * digitsSoFar + peer + 1)};
        inEveryForm(
                ints(rank + 1),
                unset(1),
                inOrder,
                (s, r) -> inter.allReduce(s, r, 1, INT, digits),
                (s, r) -> inter.iAllReduce(s, r, 1, INT, digits));
        int share = 2 / inter.getSize();
        int[] shares = fill(inter.getSize(), i -> share);
        int[] expected = fill(share, i -> theirs.length * (1 + i + rank / 2));
        inEveryForm(
                ints(1, 2),
                unset(share),
                expected,
                (s, r) -> inter.reduceScatter(s, r, shares, INT, MPI.SUM),
                (s, r) -> inter.iReduceScatterBlock(s, r, share, INT, MPI.SUM));
        fails(MPI.ERR_ARG, () -> inter.allReduce(ints(1), 1, INT, MPI.SUM));
    }

    public void portsAndNames() throws MPIException {
        Info none = MPI.INFO_NULL;
        String port = rank == 1 ? Intracomm.openPort() : null;
        String other = rank == 1 ? Intracomm.openPort(none) : null;
        if (rank == 1) {
            Intracomm.publishName("one", port);
            Intracomm.publishName("other", none, other);
        }
        world.barrier();
        assertJoinsBothGroups(even ? local.connect(Intracomm.lookupName("one"), 0) : local.accept(port, 0));
        assertJoinsBothGroups(
                even ? local.connect(Intracomm.lookupName("other", none), none, 0) : local.accept(other, none, 0));
        String closed = Intracomm.lookupName("one");
        world.barrier();
        if (rank == 1) {
            Intracomm.unpublishName("one", port);
            Intracomm.unpublishName("other", none, other);
            Intracomm.closePort(port);
        }
        world.barrier();
        fails(MPI.ERR_NAME, () -> Intracomm.lookupName("other"));
        fails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName("one", closed));
        fails(MPI.ERR_PORT, () -> local.connect(closed, 0));
    }
}
