package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.matching.Matcher;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.LinkedHashSet;
import java.util.Set;

/** Pairs a channel's tagged messages with its receives and probes. */
final class MessageQueues {
    private final Channel channel;
    private final Matcher<MatchingOperation, Envelope> matcher = new Matcher<>();
    private final Set<Envelope> claimed = new LinkedHashSet<>();

    MessageQueues(Channel channel) {
        this.channel = channel;
    }

    Matcher<MatchingOperation, Envelope> matcher() {
        return matcher;
    }

    void onEnvelope(int source, Envelope envelope) {
        int tag = (int) envelope.tag() & Integer.MAX_VALUE;
        for (var posted = matcher.receiveFor(source, tag); posted != null; posted = matcher.receiveFor(source, tag)) {
            MatchingOperation seeker = posted.receive();
            seeker.found(envelope);
            if (seeker.takesMessage()) {
                return;
            }
        }
        if (channel.isClosed()) {
            envelope.decline();
        } else if (!envelope.isWithdrawn()) {
            envelope.retain();
            envelope.onWithdrawal(matcher.hold(source, tag, envelope)::remove);
        }
    }

    /** Keeps a message that a probe has claimed, so that its sender hears if no receive follows. */
    void setAside(Envelope envelope) {
        envelope.retain();
        if (channel.isClosed()) {
            envelope.decline();
        } else {
            claimed.add(envelope);
        }
    }

    void handOut(Envelope setAside) {
        claimed.remove(setAside);
    }

    void declineWaiting() {
        claimed.forEach(Envelope::decline);
        claimed.clear();
        for (var waiting = matcher.messageFor(Matcher.ANY, Matcher.ANY);
                waiting != null;
                waiting = matcher.messageFor(Matcher.ANY, Matcher.ANY)) {
            waiting.remove();
            waiting.message().decline();
        }
    }
}
