/**
 * The API of Open MPI's Java bindings, translated to Troupe's own, so that programs written for those run unchanged.
 * Each method is the MPI function of the same name, with Open MPI's units and error classes.
 *
 * <p>A buffer is a primitive array, a heap buffer or a direct buffer. Its data starts at index 0, whatever its position.
 * An array or heap buffer holds the datatype's base element; a direct buffer is raw memory for any type.
 *
 * <p>A blocking call is done with its buffers when it returns. Those of a non-blocking call are the library's until a wait
 * or test reports its end, and those of a window's operation until its epoch ends or it is flushed. Any thread may call,
 * whatever level was asked for, but threads must order their collective calls on one object themselves.
 *
 * <p>A failure goes to the error handler of the communicator, window or file, or else to {@code COMM_WORLD}'s. Files start
 * with {@code ERRORS_RETURN}, under which it is an {@link mpi.MPIException}; the others start with {@code
 * ERRORS_ARE_FATAL}, which ends the job. As in Open MPI, an array that is too short throws {@link
 * java.lang.ArrayIndexOutOfBoundsException}, and a null buffer in a non-blocking call {@link
 * java.lang.NullPointerException}, whatever the handler.
 *
 * <p>{@link mpi.TroupeInterop} leads from here to Troupe's own API.
 */
package mpi;
