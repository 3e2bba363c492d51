package io.troupe.runtime;

import java.util.List;

/**
 * A call that is prepared once and started many times. It keeps its buffers, types and op alive, and reads the buffers
 * anew at each start. As a {@link Request} it stands for its latest start; before the first, it has ended with an empty
 * status. Ranks create persistent collectives in the same order, and may start them in any.
 */
public interface PersistentRequest extends Request, AutoCloseable {
    /**
     * Starts the call, without blocking, and returns this request.
     *
     * @throws IllegalStateException if it is active or closed, which leaves it as it was
     * @throws TroupeException with {@code CLOSED} if its world has closed or, for a message, its communicator
     */
    PersistentRequest start();

    /**
     * Frees the request, without blocking. A start that is active still finishes; other ranks' later starts of a
     * collective fail. Closing again does nothing.
     */
    @Override
    void close();

    /** Starts each in turn; if one cannot be started, those before it stay active. */
    static void startAll(List<? extends PersistentRequest> requests) {
        requests.forEach(PersistentRequest::start);
    }
}
