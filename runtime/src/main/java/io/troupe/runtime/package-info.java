/**
 * How a call ends, whether on a communicator, a window or a file: a {@link io.troupe.runtime.Request} gives a {@link
 * io.troupe.runtime.Status} or throws a {@link io.troupe.runtime.TroupeException}.
 */
package io.troupe.runtime;
