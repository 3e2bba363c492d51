package mpi;

/** What happens when a call fails: one of the three handlers in {@link MPI}. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler(true);
    static final Errhandler ABORT = new Errhandler(true);
    static final Errhandler RETURN = new Errhandler(false);

    final boolean fatal;

    private Errhandler(boolean fatal) {
        this.fatal = fatal;
    }
}
