package io.troupe.runtime.internal.channel;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.wire.Address;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one tagged message. It ends when its memory may be reused and, if synchronous, a receive has matched it. */
public final class Send extends ChannelOperation implements Source, Transfer.Listener {
    private final int destination;
    private final int tag;
    private final View from;
    private final boolean synchronous;
    private @Nullable Outgoing outgoing;

    public Send(Channel channel, int destination, int tag, View from, boolean synchronous) {
        super(channel);
        this.destination = destination;
        this.tag = tag;
        this.from = from;
        this.synchronous = synchronous;
    }

    @Override
    void begin() {
        if (destination == Seeker.NO_RANK) {
            complete(Status.EMPTY);
            return;
        }
        Address address = new Address(channel.context(), tag, 0, 0);
        outgoing = new Outgoing(channel.peer(destination), address, this, 0, from.bytes(), synchronous, this);
        outgoing.start();
    }

    @Override
    public void read(long at, View to, long toAt, long bytes) {
        View.copy(from, at, to, toAt, bytes);
    }

    @Override
    public void ended(Transfer transfer, Transfer.Outcome outcome) {
        if (outcome == Transfer.Outcome.DONE) {
            complete(Status.EMPTY);
        } else {
            fail(channel.attendance().absenceOf(destination));
        }
    }

    /** A member that has closed may still have a receive posted, so only its answer to the message tells. */
    @Override
    void checkMembers() {}

    @Override
    void letGo() {
        if (outgoing != null) {
            outgoing.abandon();
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return List.of(destination);
    }

    @Override
    public String name() {
        return "send of " + from.bytes() + " bytes to rank " + destination + " with tag " + tag;
    }

    @Override
    public String kind() {
        return "send";
    }

    @Override
    public long bytes() {
        return from.bytes();
    }

    @Override
    public int awaited() {
        return destination;
    }
}
