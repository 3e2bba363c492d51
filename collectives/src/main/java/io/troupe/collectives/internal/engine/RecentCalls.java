package io.troupe.collectives.internal.engine;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.rank.ChannelOperation;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's latest blocking calls, so that one that is made again is neither checked nor built again. It holds them weakly,
 * and so keeps none of the program's memory.
 *
 * <p>Any thread may call. Only the thread that made a call can rearm it, so a race costs no more than a call that is built afresh.
 */
public final class RecentCalls {
    private static final int KEPT = 8;

    /** Each memory is a {@link Data} or stands for one. The numbers are the ranks and tags. */
    private record Call(
            Enum<?> kind,
            Object send,
            Object receive,
            @Nullable Op op,
            long first,
            long second,
            CommunicatorActor.Start start) {}

    private static final class Held extends WeakReference<Call> {
        Held(Call call) {
            super(call);
        }
    }

    private final CommunicatorHandle handle;
    private final @Nullable Held[] calls = new Held[KEPT];
    private int lastFound;
    private int lastAdded;

    RecentCalls(CommunicatorHandle handle) {
        this.handle = handle;
    }

    /** Makes the blocking call with these arguments again. Returns null if there is none. */
    public @Nullable Status repeat(
            Enum<?> kind, Object send, Object receive, @Nullable Op op, long first, long second) {
        int from = lastFound;
        for (int i = 0; i < KEPT; i++) {
            Held held = calls[(from + i) % KEPT];
            Call call = held == null ? null : held.get();
            if (call != null
                    && call.kind == kind
                    && call.op == op
                    && call.first == first
                    && call.second == second
                    && isSame(call.send, send)
                    && isSame(call.receive, receive)
                    && call.start.call().rearm()) {
                lastFound = (from + i) % KEPT;
                return handle.run(call.start);
            }
        }
        return null;
    }

    /** Makes a blocking call, and notes it under its arguments. */
    public Status run(
            Enum<?> kind,
            Object send,
            Object receive,
            @Nullable Op op,
            long first,
            long second,
            ChannelOperation fresh) {
        CommunicatorActor.Start start = handle.startOf(fresh);
        Status status = handle.run(start);
        lastAdded = (lastAdded + 1) % KEPT;
        calls[lastAdded] = new Held(new Call(kind, send, receive, op, first, second, start));
        return status;
    }

    private static boolean isSame(Object one, Object other) {
        return one == other
                || (one instanceof Data known
                        && other instanceof Data given
                        && Internals.of(known).isSameAs(Internals.of(given)));
    }
}
