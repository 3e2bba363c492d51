package io.troupe.collectives.internal.engine;

import io.troupe.runtime.internal.rank.ChannelOperation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A persistent send or receive. It starts through its communicator's actor, to keep its place among the other messages. */
final class PersistentMessageActor extends PersistentActor {
    private final CommunicatorHandle communicator;
    private final Supplier<ChannelOperation> calls;
    private CommunicatorActor.@Nullable Start start;

    PersistentMessageActor(CommunicatorHandle communicator, Supplier<ChannelOperation> calls) {
        super(communicator.rank());
        this.communicator = communicator;
        this.calls = calls;
    }

    void spawn() {
        communicator.rank().progress().execute(() -> {
            communicator.rank().spawn("persistent", this);
            communicator.actor().tell(new CommunicatorActor.Adopt(this));
        });
    }

    @Override
    ChannelOperation launch() {
        if (start != null) {
            communicator.requireOpen(start.call());
        }
        if (start == null || !rearmLatest()) {
            start = communicator.startOf(calls.get());
        }
        start.run();
        return start.call();
    }

    @Override
    void onClose() {
        communicator.actor().tell(new CommunicatorActor.Release(this));
        tell(new Finished());
    }
}
