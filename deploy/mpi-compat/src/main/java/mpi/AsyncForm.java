package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Operations;
import io.troupe.collectives.Requests;
import java.util.concurrent.CompletableFuture;

/** Calls that return a request. */
record AsyncForm(Communicator core) implements Form<io.troupe.runtime.Request> {
    @Override
    public Operations<io.troupe.runtime.Request> calls() {
        return core.async();
    }

    @Override
    public io.troupe.runtime.Request done(io.troupe.runtime.Status status) {
        return Requests.from(core, CompletableFuture.completedStage(status));
    }

    @Override
    public io.troupe.runtime.Request andThen(io.troupe.runtime.Request call, Runnable work) {
        return Requests.from(core, call.toCompletionStage().thenApply(status -> {
            work.run();
            return status;
        }));
    }
}
