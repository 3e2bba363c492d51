package mpi;

/** A handle that can be freed, after which it is a null handle. Calls that were using it still finish. */
public interface Freeable {
    void free() throws MPIException;
}
