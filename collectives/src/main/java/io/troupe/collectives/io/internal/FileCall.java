package io.troupe.collectives.io.internal;

import io.troupe.runtime.Status;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * A call that the file's thread has been given.
 *
 * @param withdraw gives the caller its memory back before the call has ended
 * @param settle corrects the pointer, given the bytes that were really transferred
 */
public record FileCall(String name, CompletableFuture<Status> outcome, Runnable withdraw, LongConsumer settle) {
    FileCall(String name, CompletableFuture<Status> outcome) {
        this(name, outcome, () -> {}, bytes -> {});
    }

    /** Makes it a blocking call. */
    public Status await() {
        Status status = Status.EMPTY;
        try {
            status = Worker.await(name, outcome, withdraw);
            return status;
        } finally {
            settle.accept(status.bytes());
        }
    }
}
