package mpi;

/** A communicator between two groups. Ranks in its calls are the remote group's. */
public final class Intercomm extends Comm {
    Intercomm() {}

    @Override
    public Intercomm clone() {
        return Cloning.by(this::dup);
    }

    @Override
    public Intercomm dup() throws MPIException {
        return duplicate(new Intercomm(), null);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return duplicateLater(new Intercomm());
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return duplicate(new Intercomm(), info);
    }

    public int getRemoteSize() throws MPIException {
        return get(on -> on.remote.size());
    }

    public Group getRemoteGroup() throws MPIException {
        return get(on -> new Group(on.group(on.remote)));
    }

    public Intracomm merge(boolean high) throws MPIException {
        return derive(new Intracomm(), on -> Intercommunicators.merge(on, high));
    }

    /** A null communicator, since no rank is spawned. */
    public static Intercomm getParent() throws MPIException {
        return Errors.WORLD.get(Intercomm::new);
    }
}
