package io.troupe.rma;

import io.troupe.rma.internal.actor.Host;
import io.troupe.rma.internal.origin.Flush;
import io.troupe.rma.internal.origin.Locking;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.rma.internal.origin.Wait;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.runtime.internal.progress.Progress;
import org.jspecify.annotations.Nullable;

/** A window's calls, each prepared once for both its blocking and its non-blocking form. */
final class Calls {
    /** A wait, and what checks its epoch and hands it to the actor. */
    record Call<W extends Wait>(W pending, Runnable start) {
        W await() {
            pending.runBlocking(start);
            return pending;
        }

        W begin() {
            pending.progress().passThrough(start);
            return pending;
        }
    }

    private final Origin origin;
    private final Accesses accesses;
    private final Progress progress;

    Calls(Host host, Accesses accesses) {
        this.origin = host.origin();
        this.accesses = accesses;
        this.progress = host.channel().router().progress();
    }

    /** An operation without a request. */
    void issue(String call, @Nullable Access access) {
        if (access == null) {
            return;
        }
        int target = access.rank();
        switch (origin.issue(call, access)) {
            case NOTHING -> {}
            case SEND -> progress.passThrough(() -> origin.send(target));
            case WAIT_FOR_ROOM -> {
                Flush room = origin.newFlush(call, target);
                room.runBlocking(() -> origin.waitForRoom(room, target));
            }
        }
    }

    Call<Flush> request(String call, @Nullable Access access) {
        Flush request = origin.newFlush(call, access == null ? Wait.NO_TARGET : access.rank());
        return new Call<>(request, access == null ? () -> origin.sync(request) : () -> origin.issue(request, access));
    }

    Call<Flush> sync() {
        return request("sync", null);
    }

    Call<Flush> fence() {
        return collective(origin.newFence("fence", true));
    }

    Call<Flush> closingFence() {
        return collective(origin.newFence("closingFence", false));
    }

    Call<Flush> free() {
        return collective(origin.newFree());
    }

    private Call<Flush> collective(Flush wait) {
        return new Call<>(wait, () -> origin.fence(wait));
    }

    Call<Flush> complete() {
        Flush wait = origin.newFlush("complete", Wait.NO_TARGET);
        return new Call<>(wait, () -> origin.complete(wait));
    }

    Call<Locking> lock(int rank, LockType type) {
        return locking(accesses.rank("lock", rank), type.equals(LockType.EXCLUSIVE));
    }

    Call<Locking> lockAll() {
        return locking(Wait.NO_TARGET, false);
    }

    private Call<Locking> locking(int target, boolean exclusive) {
        Locking wait = origin.newLocking(target, exclusive);
        return new Call<>(wait, () -> origin.lock(wait, target));
    }

    Call<Flush> unlock(int rank) {
        return unlocking("unlock", accesses.rank("unlock", rank));
    }

    Call<Flush> unlockAll() {
        return unlocking("unlockAll", Wait.NO_TARGET);
    }

    private Call<Flush> unlocking(String call, int target) {
        Flush wait = origin.newFlush(call, target);
        return new Call<>(wait, () -> origin.unlock(wait, target));
    }

    Call<Flush> flush(int rank) {
        return flushing("flush", accesses.rank("flush", rank), false);
    }

    Call<Flush> flushLocal(int rank) {
        return flushing("flushLocal", accesses.rank("flushLocal", rank), true);
    }

    Call<Flush> flushAll() {
        return flushing("flushAll", Wait.NO_TARGET, false);
    }

    Call<Flush> flushLocalAll() {
        return flushing("flushLocalAll", Wait.NO_TARGET, true);
    }

    private Call<Flush> flushing(String call, int target, boolean local) {
        Flush wait = origin.newFlush(call, target);
        return new Call<>(wait, () -> origin.flush(wait, target, local));
    }

    /**
     * Waits for a call that programs repeat while they watch their own memory. With nothing to wait for it would read no
     * link, and the background thread stands aside for so busy a caller; so it serves the other ranks once itself.
     */
    void awaitServing(Call<Flush> call) {
        if (call.await().wasIdle()) {
            progress.waiters().test(() -> false);
        }
    }
}
