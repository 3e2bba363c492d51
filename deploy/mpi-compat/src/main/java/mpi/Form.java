package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Operations;
import io.troupe.collectives.Requests;
import java.util.concurrent.CompletableFuture;

/** Whether a communicator's calls block or return a request, so that each is translated once for both. */
sealed interface Form<R> {
    Operations<R> calls();

    /** The result of a call that has nothing to wait for. */
    R done(io.troupe.runtime.Status status);

    /** A call followed by some local work. */
    R andThen(R call, Runnable work);

    record Blocking(Communicator calls) implements Form<io.troupe.runtime.Status> {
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

    record Async(Communicator core) implements Form<io.troupe.runtime.Request> {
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
}
