package mpi;

/** A communicator whose ranks lie on a grid. */
public final class CartComm extends Intracomm {
    CartComm() {}

    @Override
    public CartComm clone() {
        return Cloning.by(this::dup);
    }

    @Override
    public CartComm dup() throws MPIException {
        return duplicate(new CartComm(), null);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return duplicateLater(new CartComm());
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return duplicate(new CartComm(), info);
    }

    public CartParms getTopo() throws MPIException {
        return get(on -> Topologies.describe(Topologies.grid(on), on.rank()));
    }

    public int getRank(int[] coords) throws MPIException {
        return get(on -> Topologies.rankAt(Topologies.grid(on), coords));
    }

    public int[] getCoords(int rank) throws MPIException {
        return get(on -> ErrorClass.RANK.ifRefused(() -> Topologies.grid(on).coordinates(rank)));
    }

    public ShiftParms shift(int direction, int disp) throws MPIException {
        return get(on -> Topologies.shift(Topologies.grid(on), on.rank(), direction, disp));
    }

    public CartComm sub(boolean[] remainDims) throws MPIException {
        return derive(new CartComm(), on -> Topologies.subgrid(on, remainDims));
    }

    public int map(int[] dims, boolean[] periods) throws MPIException {
        return get(on -> Topologies.mapToGrid(on, dims, periods));
    }

    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errors.WORLD.run(() -> Topologies.fillIn(nnodes, dims));
    }
}
