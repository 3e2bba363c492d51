package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

final class RequestChecks extends Checks {
    private Request receive(int tag) throws MPIException {
        return world.iRecv(direct(0), 1, MPI.INT, rank, tag);
    }

    private void complete(int tag) throws MPIException {
        world.sSend(ints(tag), 1, MPI.INT, rank, tag);
    }

    /** Each receive's tag is its index. */
    private Request[] pending() throws MPIException {
        return new Request[] {MPI.REQUEST_NULL, receive(1), receive(2), receive(3), receive(4)};
    }

    private static void assertEmpty(Status status) throws MPIException {
        assertThat(ints(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                .containsExactly(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        assertThat(status.isCancelled()).isFalse();
    }

    private static void assertIs(int index, Status... statuses) {
        assertThat(statuses).hasSize(1);
        assertThat(ints(statuses[0].getIndex(), statuses[0].getTag())).containsOnly(index);
    }

    public void one() throws MPIException {
        Request request = receive(1);
        assertThat(request.test()).isFalse();
        assertThat(request.testStatus()).isNull();
        assertThat(request.getStatus()).isNull();
        complete(1);
        assertThat(eventually(request::getStatus).getTag()).isEqualTo(1);
        assertThat(request.isNull()).isFalse();
        assertThat(request.testStatus().getTag()).isEqualTo(1);
        assertThat(request.isNull()).isTrue();
        assertEmpty(request.waitStatus());
        assertEmpty(MPI.REQUEST_NULL.testStatus());
        fails(MPI.ERR_REQUEST, request::cancel);
    }

    public void cancel() throws MPIException {
        Request request = receive(1);
        request.cancel();
        assertThat(request.waitStatus().isCancelled()).isTrue();
    }

    public void any() throws MPIException {
        Request[] requests = pending();
        assertThat(Request.testAnyStatus(requests)).isNull();
        assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
        complete(3);
        assertThat(Request.waitAny(requests)).isEqualTo(3);
        complete(1);
        assertIs(1, Request.waitAnyStatus(requests));
        complete(4);
        assertIs(4, eventually(() -> Request.testAnyStatus(requests)));
        complete(2);
        eventually(() -> Request.testAny(requests) == 2);
        assertThat(ints(
                        Request.waitAny(requests),
                        Request.testAnyStatus(requests).getIndex(),
                        Request.waitAny(new Request[0])))
                .containsOnly(MPI.UNDEFINED);
        assertEmpty(Request.waitAnyStatus(requests));
    }

    public void some() throws MPIException {
        Request[] requests = pending();
        assertThat(Request.testSome(requests)).isEmpty();
        complete(2);
        assertThat(Request.waitSome(requests)).containsExactly(2);
        complete(4);
        assertIs(4, Request.waitSomeStatus(requests));
        complete(1);
        eventually(requests[1]::getStatus);
        assertIs(1, Request.testSomeStatus(requests));
        complete(3);
        eventually(requests[3]::getStatus);
        assertThat(Request.testSome(requests)).containsExactly(3);
        assertThat(new Object[] {
                    Request.waitSome(requests),
                    Request.testSome(requests),
                    Request.waitSomeStatus(requests),
                    Request.testSomeStatus(requests)
                })
                .containsOnlyNulls();
    }

    public void allOfThem() throws MPIException {
        Request[] requests = {receive(1), MPI.REQUEST_NULL, receive(2)};
        complete(1);
        assertThat(Request.testAll(requests)).isFalse();
        assertThat(Request.testAllStatus(requests)).isNull();
        assertThat(requests[0].isNull()).isFalse();
        complete(2);
        assertThat(eventually(() -> Request.testAllStatus(requests)))
                .extracting(Status::getTag)
                .containsExactly(1, MPI.ANY_TAG, 2);
        requests[1] = receive(3);
        complete(3);
        assertThat(Request.waitAllStatus(requests))
                .extracting(Status::getSource)
                .containsExactly(MPI.ANY_SOURCE, rank, MPI.ANY_SOURCE);
        assertThat(Request.testAll(requests)).isTrue();
    }

    public void aFailureAmongSeveral() throws MPIException {
        Request[] requests = {receive(1), receive(2)};
        world.send(ints(1, 2), 2, MPI.INT, rank, 1);
        complete(2);
        fails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests));
        assertThat(requests).allMatch(Request::isNull);
    }

    public void persistentRequestsOutliveTheirCommunicator() throws MPIException {
        Comm comm = world.dup();
        IntBuffer out = direct(0);
        IntBuffer in = direct(0);
        Prequest[] requests = {comm.recvInit(in, 1, MPI.INT, previous, 0), comm.sendInit(out, 1, MPI.INT, next, 0)};
        comm.free();
        assertEmpty(requests[0].waitStatus());
        for (int round = 0; round < 3; round++) {
            out.put(0, 10 * round + rank);
            Prequest.startAll(requests);
            fails(MPI.ERR_REQUEST, requests[0]::start);
            Request.waitAll(requests);
            assertThat(in.get(0)).isEqualTo(10 * round + previous);
            assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
            world.barrier();
        }
        for (Prequest request : requests) {
            assertThat(request.isNull()).isFalse();
            request.free();
            assertThat(request.isNull()).isTrue();
            fails(MPI.ERR_REQUEST, request::start);
        }
    }
}
