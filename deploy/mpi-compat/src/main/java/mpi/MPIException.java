package mpi;

/** A call failed under {@link MPI#ERRORS_RETURN}, or was made outside {@code Init} and {@code Finalize}. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int errorClass;

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    public MPIException(String message) {
        this(0, message);
    }

    public MPIException(Throwable cause) {
        super(cause);
        this.errorClass = 0;
    }

    public int getErrorCode() {
        return errorClass;
    }

    public int getErrorClass() {
        return errorClass;
    }
}
