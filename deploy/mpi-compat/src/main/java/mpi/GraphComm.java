package mpi;

/** A communicator whose ranks are the nodes of a graph, or of a distributed graph. */
public final class GraphComm extends Intracomm {
    GraphComm() {}

    @Override
    public GraphComm clone() {
        return Cloning.by(this::dup);
    }

    @Override
    public GraphComm dup() throws MPIException {
        return duplicate(new GraphComm(), null);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return duplicateLater(new GraphComm());
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return duplicate(new GraphComm(), info);
    }

    public GraphParms getDims() throws MPIException {
        return get(Topologies::wholeGraph);
    }

    public int[] getNeighbors(int rank) throws MPIException {
        return get(on -> Topologies.wholeGraph(on).neighbors(rank));
    }

    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return get(DistributedGraphs::neighbors);
    }

    public int map(int[] index, int[] edges) throws MPIException {
        return get(on -> Topologies.map(ErrorClass.ARG, index.length, on));
    }
}
