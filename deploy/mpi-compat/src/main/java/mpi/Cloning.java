package mpi;

/** {@code clone()} is {@code dup()} without the checked exception. */
final class Cloning {
    interface Dup<T> {
        T get() throws MPIException;
    }

    private Cloning() {}

    static <T> T by(Dup<T> dup) {
        try {
            return dup.get();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
