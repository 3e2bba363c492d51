package io.troupe.collectives.internal.engine;

import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.ChannelOperation;
import io.troupe.runtime.internal.request.Operation;
import org.jspecify.annotations.Nullable;

/**
 * A call on its way to its actor, which starts {@code first} and then {@code second}.
 *
 * @param whole what the caller waits for
 */
public record Submission(
        Engine engine,
        Operation whole,
        ChannelOperation first,
        @Nullable ChannelOperation second) implements ScheduleActor.Command, Runnable {
    public Submission(Engine engine, ChannelOperation only) {
        this(engine, only, only, null);
    }

    public Status await() {
        return whole.runBlocking(this);
    }

    /** Never blocks. */
    public Request begin() {
        whole.progress().passThrough(this);
        return whole;
    }

    @Override
    public void run() {
        engine.submit(this);
    }
}
