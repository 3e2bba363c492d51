package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.ChannelOwner;
import io.troupe.runtime.internal.rank.CollectiveCall;
import io.troupe.runtime.internal.request.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A persistent collective. It has a channel of its own, named after the call that prepared it, and its starts are that
 * channel's collectives. So ranks may start their persistent requests in any order.
 */
final class PersistentCollectiveActor extends PersistentActor implements ChannelOwner {
    private final Arguments arguments;
    private final Channel channel;
    private final ScheduleEngine schedules;

    /** Why every start fails, if the preparation did. The channel is then never opened. */
    private @Nullable Failure unprepared;

    private @Nullable Failure whyClosed;
    private @Nullable ScheduleRun run;

    PersistentCollectiveActor(CommunicatorHandle communicator, Arguments arguments) {
        super(communicator.rank());
        Channel parent = communicator.channel();
        this.arguments = arguments;
        this.channel =
                new Channel(communicator.rank(), parent.members(), parent.name() + "/persistent", Signatures.NAMES);
        this.schedules = ScheduleEngine.dedicated(
                channel, communicator.planner(), communicator.place(), run -> tell(new Advance(run)));
    }

    /** The call that takes the request's place among its communicator's collectives. It sends nothing. */
    CollectiveCall preparation(Channel parent) {
        CollectiveCall preparation = new CollectiveCall(parent, Signatures.persistent(arguments.signature())) {
            @Override
            protected void onEntered() {
                finish(false);
            }
        };
        preparation.then(() -> {
            unprepared = preparation.failure();
            if (unprepared == null) {
                channel.open(new Channel.Parent(parent.context(), preparation.number(), true), this);
            } else {
                tell(new Finished());
            }
            channel.localRank().spawn("persistent", this);
        });
        return preparation;
    }

    @Override
    ChannelOperation launch() {
        if (whyClosed != null) {
            throw whyClosed.report(new ScheduleRun(channel, arguments).describe());
        }
        if (run == null || !rearmLatest()) {
            run = new ScheduleRun(channel, arguments);
        }
        if (unprepared != null) {
            run.fail(unprepared);
        } else {
            run.startOn(schedules);
        }
        return run;
    }

    @Override
    void onClose() {
        if (unprepared == null) {
            channel.close();
        }
    }

    @Override
    public void onDeparture() {
        tell(new WorldClosed());
    }

    @Override
    void onWorldClosed() {
        whyClosed = whyClosed == null ? Channel.CLOSED : whyClosed;
        onClose();
    }

    @Override
    public void onBroken(Failure why) {
        if (why.reason() == Reason.CLOSED) {
            whyClosed = why;
        }
    }

    @Override
    public void onRetired() {
        tell(new Finished());
    }
}
