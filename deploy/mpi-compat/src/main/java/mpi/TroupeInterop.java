package mpi;

import io.troupe.collectives.Communicator;

/** The way from {@code mpi.*} to Troupe's own API. It is the one class here that Open MPI does not have. */
public final class TroupeInterop {
    private TroupeInterop() {}

    /**
     * The communicator behind an intracommunicator. The two have the same ranks, messages and order of collectives, so
     * calls on them may be mixed. It stays the {@code Comm}'s: do not close it, or use it after {@code free}.
     *
     * @throws MPIException under {@code ERRORS_RETURN}, for a null communicator or an intercommunicator
     */
    public static Communicator communicator(Comm comm) throws MPIException {
        return comm.get(Context::intra);
    }
}
