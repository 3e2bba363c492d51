package io.troupe.rma;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.internal.origin.Locking;
import io.troupe.rma.internal.origin.WindowCall;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.transport.WindowOperation;
import io.troupe.runtime.Request;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Window}'s calls in forms that never block, for actors and for overlap. Each has the meaning and the checks of
 * the window's method of that name, and throws the same for bad arguments, a wrong epoch or a closed window.
 *
 * <p>An operation is sent at once. Its request ends when the target has applied it and any result is in place, and its
 * buffers are Troupe's until then. If the target refuses it, the request fails, and no later flush does. The epoch that a
 * fence or a lock opens may be used once that call has ended; the one that an unlock or a complete ends is over at once.
 */
public final class AsyncWindow {
    private final WindowHandle handle;
    private final Accesses accesses;

    AsyncWindow(WindowHandle handle, Accesses accesses) {
        this.handle = handle;
        this.accesses = accesses;
    }

    Request request(String call, @Nullable Access access) {
        return handle.ask(new WindowCall.IssueWithRequest(call, access));
    }

    /** As {@link Window#put}. */
    public Request put(Data data, Target target) {
        return request("put", accesses.put(data, target));
    }

    /** As {@link Window#get}. */
    public Request get(Data into, Target target) {
        return request("get", accesses.get(into, target));
    }

    /** As {@link Window#accumulate}. */
    public Request accumulate(Data data, Target target, Op op) {
        return request("accumulate", accesses.accumulate(data, target, op));
    }

    /** As {@link Window#getAccumulate}. */
    public Request getAccumulate(Data data, Data result, Target target, Op op) {
        return request("getAccumulate", accesses.getAccumulate("getAccumulate", data, result, target, op));
    }

    /** As {@link Window#fetchAndOp}. */
    public Request fetchAndOp(Data data, Data result, Target target, Op op) {
        return request("fetchAndOp", accesses.fetchAndOp(data, result, target, op));
    }

    /** As {@link Window#compareAndSwap(Target, Data, Data, Data)}. */
    public Request compareAndSwap(Target target, Data expected, Data replacement, Data result) {
        return request("compareAndSwap", accesses.compareAndSwap(expected, replacement, result, target));
    }

    /** As {@link Window#fence}. */
    public Request fence() {
        return handle.ask(new WindowCall.EnterFence("fence", Kind.FENCE, true));
    }

    /** As {@link Window#closingFence}. */
    public Request closingFence() {
        return handle.ask(new WindowCall.EnterFence("closingFence", Kind.FENCE, false));
    }

    /** As {@link Window#complete}. */
    public Request complete() {
        return handle.ask(new WindowCall.Complete("complete"));
    }

    /** As {@link Window#awaitOrigins}. */
    public Request awaitOrigins() {
        return handle.ask(new WindowCall.AwaitOrigins("awaitOrigins", true));
    }

    /** As {@link Window#lock}. Cancelling the stage withdraws the request, or releases the lock. */
    public CompletionStage<OptionalInt> lock(int rank, LockType type) {
        return granted(locking(rank, type));
    }

    /** As {@link Window#lockAll}. Cancelling the stage withdraws the request, or releases the lock. */
    public CompletionStage<OptionalInt> lockAll() {
        return granted(lockingAll());
    }

    Locking locking(int rank, LockType type) {
        return (Locking)
                handle.ask(new WindowCall.Lock("lock", accesses.rank("lock", rank), type.equals(LockType.EXCLUSIVE)));
    }

    Locking lockingAll() {
        return (Locking) handle.ask(new WindowCall.Lock("lockAll", WindowOperation.NO_TARGET, false));
    }

    private CompletionStage<OptionalInt> granted(Locking locking) {
        return locking.stageOf(
                locking::abandonedBy, unwanted -> handle.tell(new WindowCall.Unlock("unlock", locking.awaited())));
    }

    /** As {@link Window#unlock}. */
    public Request unlock(int rank) {
        return handle.ask(new WindowCall.Unlock("unlock", accesses.rank("unlock", rank)));
    }

    /** As {@link Window#unlockAll}. */
    public Request unlockAll() {
        return handle.ask(new WindowCall.Unlock("unlockAll", WindowOperation.NO_TARGET));
    }

    /** As {@link Window#flush}. */
    public Request flush(int rank) {
        return handle.ask(new WindowCall.FlushTarget("flush", accesses.rank("flush", rank), false));
    }

    /** As {@link Window#flushAll}. */
    public Request flushAll() {
        return handle.ask(new WindowCall.FlushTarget("flushAll", WindowOperation.NO_TARGET, false));
    }

    /** As {@link Window#flushLocal}. */
    public Request flushLocal(int rank) {
        return handle.ask(new WindowCall.FlushTarget("flushLocal", accesses.rank("flushLocal", rank), true));
    }

    /** As {@link Window#flushLocalAll}. */
    public Request flushLocalAll() {
        return handle.ask(new WindowCall.FlushTarget("flushLocalAll", WindowOperation.NO_TARGET, true));
    }

    /** As {@link Window#sync}. */
    public Request sync() {
        return request("sync", null);
    }

    /** As {@link Window#free}. */
    public Request free() {
        return handle.ask(new WindowCall.EnterFence("free", Kind.FREE_WINDOW, false));
    }
}
