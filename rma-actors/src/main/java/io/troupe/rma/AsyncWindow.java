package io.troupe.rma;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.internal.origin.Exposure;
import io.troupe.rma.internal.origin.Locking;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.runtime.Request;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;

/**
 * A {@link Window}'s calls in forms that never block, for actors and for overlap. Each has the meaning and the checks of
 * the window's method of that name, and throws the same for bad arguments, a wrong epoch or a closed window.
 *
 * <p>An operation is sent at once. Its request ends when the target has applied it and any result is in place, and its
 * buffers are Troupe's until then. If the target refuses it, the request fails, and no later flush does. The epoch that a
 * fence or a lock opens may be used once that call has ended; the one that an unlock or a complete ends is over at once.
 */
public final class AsyncWindow {
    private final Origin origin;
    private final Accesses accesses;
    private final Calls calls;

    AsyncWindow(Origin origin, Accesses accesses, Calls calls) {
        this.origin = origin;
        this.accesses = accesses;
        this.calls = calls;
    }

    /** As {@link Window#put}. */
    public Request put(Data data, Target target) {
        return calls.request("put", accesses.put(data, target)).begin();
    }

    /** As {@link Window#get}. */
    public Request get(Data into, Target target) {
        return calls.request("get", accesses.get(into, target)).begin();
    }

    /** As {@link Window#accumulate}. */
    public Request accumulate(Data data, Target target, Op op) {
        return calls.request("accumulate", accesses.accumulate(data, target, op))
                .begin();
    }

    /** As {@link Window#getAccumulate}. */
    public Request getAccumulate(Data data, Data result, Target target, Op op) {
        return calls.request("getAccumulate", accesses.getAccumulate("getAccumulate", data, result, target, op))
                .begin();
    }

    /** As {@link Window#fetchAndOp}. */
    public Request fetchAndOp(Data data, Data result, Target target, Op op) {
        return calls.request("fetchAndOp", accesses.fetchAndOp(data, result, target, op))
                .begin();
    }

    /** As {@link Window#compareAndSwap(Data, Data, Data, Target)}. */
    public Request compareAndSwap(Data replacement, Data expected, Data result, Target target) {
        return calls.request("compareAndSwap", accesses.compareAndSwap(replacement, expected, result, target))
                .begin();
    }

    /** As {@link Window#fence}. */
    public Request fence() {
        return calls.fence().begin();
    }

    /** As {@link Window#closingFence}. */
    public Request closingFence() {
        return calls.closingFence().begin();
    }

    /** As {@link Window#complete}. */
    public Request complete() {
        return calls.complete().begin();
    }

    /** As {@link Window#awaitOrigins}. */
    public Request awaitOrigins() {
        Exposure exposure = origin.exposure("awaitOrigins");
        origin.markAwaited(exposure);
        return exposure;
    }

    /** As {@link Window#lock}. Callbacks run on a pool of Troupe's. */
    public CompletionStage<OptionalInt> lock(int rank, LockType type) {
        return granted(calls.lock(rank, type).begin());
    }

    /** As {@link Window#lockAll}. Callbacks run on a pool of Troupe's. */
    public CompletionStage<OptionalInt> lockAll() {
        return granted(calls.lockAll().begin());
    }

    private static CompletionStage<OptionalInt> granted(Locking locking) {
        return locking.toCompletionStage().thenApply(status -> locking.abandonedBy());
    }

    /** As {@link Window#unlock}. */
    public Request unlock(int rank) {
        return calls.unlock(rank).begin();
    }

    /** As {@link Window#unlockAll}. */
    public Request unlockAll() {
        return calls.unlockAll().begin();
    }

    /** As {@link Window#flush}. */
    public Request flush(int rank) {
        return calls.flush(rank).begin();
    }

    /** As {@link Window#flushAll}. */
    public Request flushAll() {
        return calls.flushAll().begin();
    }

    /** As {@link Window#flushLocal}. */
    public Request flushLocal(int rank) {
        return calls.flushLocal(rank).begin();
    }

    /** As {@link Window#flushLocalAll}. */
    public Request flushLocalAll() {
        return calls.flushLocalAll().begin();
    }

    /** As {@link Window#sync}. */
    public Request sync() {
        return calls.sync().begin();
    }

    /** As {@link Window#free}. */
    public Request free() {
        return calls.free().begin();
    }
}
