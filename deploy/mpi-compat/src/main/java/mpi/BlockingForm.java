package mpi;

import io.troupe.collectives.Communicator;

/** Calls that block. */
record BlockingForm(Communicator calls) implements Form<io.troupe.runtime.Status> {
    @Override
    public io.troupe.runtime.Status done(io.troupe.runtime.Status status) {
        return status;
    }

    @Override
    public io.troupe.runtime.Status andThen(io.troupe.runtime.Status call, Runnable work) {
        work.run();
        return call;
    }
}
