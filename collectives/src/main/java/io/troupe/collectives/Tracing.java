package io.troupe.collectives;

import io.troupe.runtime.internal.channel.CallObserver;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.ChannelOperation;
import io.troupe.runtime.internal.channel.Turn;

/** Shows a rank's calls to its launcher's tracer. */
record Tracing(Launcher.Tracer tracer) implements CallObserver {
    @Override
    public long started(ChannelOperation call) {
        Channel channel = call.channel();
        long number = call instanceof Turn ? channel.turns().entered() : -1;
        return tracer.started(call.kind(), channel.name(), channel.context(), number);
    }

    @Override
    public void ended(ChannelOperation call, long fromStarted) {
        int awaited = call.awaited();
        tracer.ended(
                fromStarted,
                call.bytes(),
                awaited < 0 ? -1 : call.channel().members().worldRank(awaited),
                call.failure() != null);
    }
}
