package io.troupe.collectives;

import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import java.util.function.Consumer;

/** Lets a test make the same call in each of its three forms. */
enum Form {
    BLOCKING,
    ASYNC,
    PERSISTENT;

    @FunctionalInterface
    interface Call {
        Object on(Operations<?> operations);
    }

    static void each(Consumer<Form> test) {
        for (Form form : values()) {
            test.accept(form);
        }
    }

    void run(Communicator communicator, Call call) {
        switch (this) {
            case BLOCKING -> call.on(communicator);
            case ASYNC -> ((Request) call.on(communicator.async())).await();
            case PERSISTENT -> {
                try (PersistentRequest request = (PersistentRequest) call.on(communicator.persistent())) {
                    request.start().await();
                }
            }
        }
    }
}
