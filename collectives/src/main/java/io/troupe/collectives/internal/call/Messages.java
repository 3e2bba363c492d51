package io.troupe.collectives.internal.call;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.MatchingOperation;
import io.troupe.runtime.internal.rank.Probe;
import io.troupe.runtime.internal.rank.Receive;
import io.troupe.runtime.internal.rank.Send;
import io.troupe.runtime.internal.rank.SendReceive;
import java.util.function.Supplier;

/** Checks the arguments of point-to-point calls. Each gives a supplier, as a persistent request starts many times. */
public final class Messages {
    /** Which of its two sides a call has. */
    public enum Mode {
        SEND,
        SYNCHRONOUS_SEND,
        RECEIVE,
        SEND_RECEIVE;

        public Supplier<ChannelOperation> check(
                Channel channel, Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
            return switch (this) {
                case SEND, SYNCHRONOUS_SEND -> send(channel, send, destination, sendTag, this == SYNCHRONOUS_SEND);
                case RECEIVE -> receive(channel, receive, source, receiveTag);
                case SEND_RECEIVE -> sendReceive(channel, send, destination, sendTag, receive, source, receiveTag);
            };
        }
    }

    private Messages() {}

    public static Supplier<ChannelOperation> send(
            Channel channel, Data data, int destination, int tag, boolean synchronous) {
        View from = Checks.source(data);
        checkDestination(channel, destination, tag);
        return () -> new Send(channel, destination, tag, from, synchronous);
    }

    private static Supplier<ChannelOperation> receive(Channel channel, Data data, int source, int tag) {
        View into = Checks.target(data);
        checkSource(channel, source, tag);
        return () -> new Receive(channel, source, tag, into, null);
    }

    private static Supplier<ChannelOperation> sendReceive(
            Channel channel, Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        View from = Checks.source(send);
        View into = Checks.target(receive);
        checkDestination(channel, destination, sendTag);
        checkSource(channel, source, receiveTag);
        if (destination != MatchingOperation.NO_RANK && source != MatchingOperation.NO_RANK) {
            Checks.apart(from, into);
        }
        return () -> new SendReceive(
                new Send(channel, destination, sendTag, from, false),
                new Receive(channel, source, receiveTag, into, null));
    }

    public static Supplier<ChannelOperation> probe(Channel channel, int source, int tag) {
        checkSource(channel, source, tag);
        return () -> new Probe(channel, source, tag, false, true);
    }

    private static void checkDestination(Channel channel, int destination, int tag) {
        if (destination != MatchingOperation.NO_RANK) {
            Checks.rank("destination", destination, channel.size());
        }
        checkTag(tag);
    }

    public static void checkSource(Channel channel, int source, int tag) {
        if (source != MatchingOperation.NO_RANK && source != MatchingOperation.ANY) {
            Checks.rank("source", source, channel.size());
        }
        if (tag != MatchingOperation.ANY) {
            checkTag(tag);
        }
    }

    public static void checkTag(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("tag " + tag + " is negative");
        }
    }
}
