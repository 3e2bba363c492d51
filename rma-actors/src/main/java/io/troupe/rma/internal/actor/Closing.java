package io.troupe.rma.internal.actor;

import io.troupe.rma.internal.origin.Lane;
import io.troupe.rma.internal.origin.Locking;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.rma.internal.server.Server;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.rma.internal.transport.Message;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.BitSet;

/**
 * How a window ends without anyone waiting. A rank that closes says so at once, having first told each target that it
 * still has batches for; those get a farewell later. It serves its memory until every member has done the same, or is gone.
 */
final class Closing {
    private final Channel channel;
    private final Courier courier;
    private final Origin origin;
    private final Server server;
    private final BitSet active = new BitSet();
    private final BitSet lingering = new BitSet();
    private final Serving serving;
    private int busyLanes;

    Closing(Channel channel, Courier courier, Origin origin, Server server) {
        this.channel = channel;
        this.courier = courier;
        this.origin = origin;
        this.server = server;
        this.serving = new Serving(channel, active);
        active.set(0, channel.size());
    }

    void close() {
        // A lock is of no use now, and waiting for one could keep another from being released.
        channel.operations().stream().filter(Locking.class::isInstance).forEach(call -> call.fail(Channel.CLOSED));
        serving.start();
        for (int target = 0; target < channel.size(); target++) {
            lingerIfBusy(target);
        }
        channel.close();
        finishIfDeserted();
    }

    private void lingerIfBusy(int target) {
        Lane lane = origin.lane(target);
        lane.pump();
        if (!lane.isIdle()) {
            busyLanes++;
            courier.signal(target, Message.Kind.LINGER);
            lane.whenIdle(() -> {
                busyLanes--;
                courier.signal(target, Message.Kind.FAREWELL);
                finishIfDeserted();
            });
        }
    }

    void onLinger(int member) {
        lingering.set(member);
    }

    void onFarewell(int member) {
        onDone(member, closedBy(member));
    }

    void onClosed(int member) {
        origin.lane(member).onTargetClosed();
        if (!lingering.get(member)) {
            onDone(member, closedBy(member));
        }
    }

    void onGone(int member) {
        Failure absence = channel.attendance().absenceOf(member);
        origin.lane(member).fail(absence);
        onDone(member, absence);
    }

    private Failure closedBy(int member) {
        return Failure.of(Reason.RANK_LEFT, member, channel.nameOf(member) + " has closed the window");
    }

    private void onDone(int member, Failure why) {
        if (active.get(member)) {
            active.clear(member);
            server.onOriginDone(member);
            origin.exposures().onOriginDone(member, why);
            finishIfDeserted();
        }
    }

    private void finishIfDeserted() {
        if (serving.isStarted() && active.isEmpty() && busyLanes == 0) {
            serving.complete(Status.EMPTY);
        }
    }
}
