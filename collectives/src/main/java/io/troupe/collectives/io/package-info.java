/**
 * Reads and writes one file from all the ranks of a communicator, as MPI-IO does. Open a {@link
 * io.troupe.collectives.io.SharedFile}, and give each rank a {@link io.troupe.collectives.io.FileView} of its own part.
 */
package io.troupe.collectives.io;
