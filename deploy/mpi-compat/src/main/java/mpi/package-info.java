/**
 * The API of Open MPI's Java bindings, translated to Troupe's own, so that programs written for those run unchanged.
 * Each method is the MPI function of the same name, with Open MPI's units and error classes.
 *
 * <p>A buffer is a primitive array, a heap buffer or a direct buffer. Its data starts at index 0, whatever its position.
 * An array or heap buffer holds the datatype's base element; a direct buffer is raw memory for any type.
 *
 * <p>{@link mpi.TroupeInterop} leads from here to Troupe's own API.
 */
package mpi;
