package mpi;

import io.troupe.collectives.Operations;

/** Whether a communicator's calls block or return a request, so that each is translated once for both. */
sealed interface Form<R> permits BlockingForm, AsyncForm {
    Operations<R> calls();

    /** The result of a call that has nothing to wait for. */
    R done(io.troupe.runtime.Status status);

    /** A call followed by some local work. */
    R andThen(R call, Runnable work);
}
