package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.request.Failure;
import java.util.List;

/** A send and a receive at once, with the status of the receive. */
public final class SendReceive extends ChannelOperation {
    private final Send send;
    private final Receive receive;
    private boolean sendDetached;

    public SendReceive(Send send, Receive receive) {
        super(send.channel);
        this.send = send;
        this.receive = receive;
        receive.then(this::endIfBothHave);
        send.then(this::endIfBothHave);
    }

    @Override
    protected void begin() {
        receive.start();
        send.start();
    }

    @Override
    protected boolean resetRun() {
        return !sendDetached && send.rearm() && receive.rearm();
    }

    private void endIfBothHave() {
        if (receive.isDone() && (send.isDone() || sendDetached)) {
            Failure why = receive.failure() != null ? receive.failure() : send.failure();
            if (why == null) {
                complete(receive.status());
            } else {
                fail(why);
            }
        }
    }

    /** The receive may have taken a message already, and its caller must get that. So the send goes on from a copy. */
    @Override
    protected void giveUp(Failure why) {
        sendDetached = !send.isDone() && send.detach();
        if (!sendDetached) {
            send.abandon(why);
        }
        receive.abandon(why);
        endIfBothHave();
    }

    @Override
    protected void letGo() {
        // Only a broken channel ends the whole first.
        if (failure() != null && !sendDetached) {
            send.fail(failure());
        }
        if (failure() != null) {
            receive.fail(failure());
        }
    }

    @Override
    public void cancel() {
        watch();
        receive.cancel();
    }

    @Override
    public List<ChannelOperation> parts() {
        return List.of(receive, send);
    }

    @Override
    public boolean isInternal() {
        return true;
    }

    @Override
    public String kind() {
        return "sendReceive";
    }

    @Override
    public String name() {
        return send.name() + " and " + receive.name();
    }

    @Override
    public List<Integer> waitingFor() {
        return List.of();
    }
}
