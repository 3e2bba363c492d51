package io.troupe.collectives;

import io.troupe.collectives.internal.call.Call;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.collectives.internal.engine.Persistent;
import io.troupe.collectives.internal.engine.Submission;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import java.util.function.Supplier;

/** The two forms of a communicator's calls that do not block. */
final class Forms {
    private Forms() {}

    static final class Async extends Operations<Request> {
        Async(Engine engine) {
            super(engine);
        }

        @Override
        Request collective(Call call) {
            return engine.collective(call).begin();
        }

        @Override
        Request messages(Supplier<Submission> submissions) {
            return submissions.get().begin();
        }
    }

    static final class Prepared extends Operations<PersistentRequest> {
        Prepared(Engine engine) {
            super(engine);
        }

        @Override
        PersistentRequest collective(Call call) {
            return Persistent.ofCollective(engine, call);
        }

        @Override
        PersistentRequest messages(Supplier<Submission> submissions) {
            return Persistent.ofMessages(engine, submissions);
        }
    }
}
