package io.troupe.runtime.internal.channel;

import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.matching.Matcher;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call that looks for a tagged message: a receive or a probe. */
public abstract class Seeker extends ChannelOperation {
    public static final int ANY = Matcher.ANY;

    /** As a source or destination: the call ends at once, with no message. */
    public static final int NO_RANK = -2;

    private static final Status CANCELLED = new Status(ANY, ANY, 0, true);
    private static final Status FROM_NO_RANK = new Status(NO_RANK, ANY, 0, false);

    /** How long a rank left alone has to send itself what it awaits from any source. */
    private static final Duration ALONE = Duration.ofSeconds(2);

    private final int source;
    private final int tag;
    private Matcher<Seeker, Envelope>.@Nullable Posted posted;

    Seeker(Channel channel, int source, int tag) {
        super(channel);
        this.source = source;
        this.tag = tag;
    }

    abstract boolean takesMessage();

    abstract void onMessage(Envelope envelope, Status status);

    /** Returns whether to wait for a message, as none is there yet. */
    boolean waits() {
        return true;
    }

    @Override
    void begin() {
        if (source == NO_RANK) {
            complete(FROM_NO_RANK);
            return;
        }
        Matcher<Seeker, Envelope> matcher = channel.mailroom().matcher();
        var waiting = matcher.messageFor(source, tag);
        if (waiting != null) {
            if (takesMessage()) {
                waiting.remove();
            }
            found(waiting.message());
        } else if (waits()) {
            posted = matcher.post(source, tag, this);
            checkMembers();
        } else {
            Failure loss = source == ANY || channel.attendance().hasLeft(source) ? absence() : null;
            if (loss != null && loss.reason() == Reason.RANK_LOST) {
                fail(loss);
            } else {
                complete(Status.EMPTY);
            }
        }
    }

    private @Nullable Failure absence() {
        return source == ANY
                ? channel.attendance().loss()
                : channel.attendance().absenceOf(source);
    }

    final void found(Envelope envelope) {
        unpost();
        int sender = channel.members().rankOf(envelope.peer().rank());
        onMessage(envelope, new Status(sender, (int) envelope.address().tag(), envelope.bytes(), false));
    }

    @Override
    final void checkMembers() {
        Attendance attendance = channel.attendance();
        if (posted == null || (source != ANY && !attendance.hasLeft(source))) {
            return;
        }
        Failure absence = absence();
        if (absence != null) {
            fail(absence);
        } else if (attendance.anyLeft() && attendance.allOthersLeft()) {
            if (attendance.hasLeft(channel.rank())) {
                failAlone();
            } else {
                channel.router().after(ALONE, this::failAlone);
            }
        }
    }

    private void failAlone() {
        if (posted != null) {
            fail(Failure.of(Reason.RANK_LEFT, "every other rank has closed its communicator"));
        }
    }

    /** Under the lock. */
    public final void cancelIfUnmatched() {
        if (posted != null || !isStarted()) {
            complete(CANCELLED);
        }
    }

    @Override
    public final void cancel() {
        progress().execute(this::cancelIfUnmatched);
    }

    @Override
    void letGo() {
        unpost();
    }

    private void unpost() {
        if (posted != null) {
            posted.remove();
            posted = null;
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return source == ANY
                ? IntStream.range(0, channel.size())
                        .filter(rank -> rank != channel.rank())
                        .boxed()
                        .toList()
                : List.of(source);
    }

    @Override
    public final boolean waitsForAny() {
        return source == ANY && posted != null;
    }

    @Override
    public int awaited() {
        return source;
    }

    final String pattern() {
        return " from " + (source == ANY ? "any rank" : "rank " + source)
                + (tag == ANY ? " with any tag" : " with tag " + tag);
    }
}
