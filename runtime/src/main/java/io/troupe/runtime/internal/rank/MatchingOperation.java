package io.troupe.runtime.internal.rank;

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
public abstract class MatchingOperation extends ChannelOperation {
    public static final int ANY = Matcher.ANY;

    /** As a source or destination: the call ends at once, with no message. */
    public static final int NO_RANK = -2;

    private static final Status CANCELLED = new Status(ANY, ANY, 0, true);
    private static final Status FROM_NO_RANK = new Status(NO_RANK, ANY, 0, false);

    /** If all peers have left, a receive from any source fails after this long. The delay lets another thread send to this rank. */
    private static final Duration ALONE = Duration.ofSeconds(2);

    private final int source;
    private final int tag;
    private final Matcher<MatchingOperation, Envelope>.Posting posting;
    private @Nullable Status latest;
    private boolean cancelled;

    MatchingOperation(Channel channel, int source, int tag) {
        super(channel);
        this.source = source;
        this.tag = tag;
        this.posting = channel.messages().matcher().new Posting(source, tag, this);
    }

    abstract boolean takesMessage();

    abstract void onMessage(Envelope envelope, Status status);

    /** Whether to wait for a message, if none is there yet. */
    boolean waits() {
        return true;
    }

    @Override
    protected void begin() {
        if (source == NO_RANK) {
            complete(FROM_NO_RANK);
            return;
        }
        Matcher<MatchingOperation, Envelope> matcher = channel.messages().matcher();
        var waiting = matcher.messageFor(source, tag);
        if (waiting != null) {
            if (takesMessage()) {
                waiting.remove();
            }
            found(waiting.message());
        } else if (cancelled) {
            complete(CANCELLED);
        } else if (waits()) {
            posting.post();
            checkMembers();
        } else {
            Failure absence = source == ANY
                    ? channel.peers().loss()
                    : channel.peers().isGone(source) ? channel.peers().whyLeft(source) : null;
            end(absence != null && absence.reason() == Reason.RANK_LOST ? absence : null);
        }
    }

    final void found(Envelope envelope) {
        posting.remove();
        int sender = channel.members().rankOf(envelope.peer().rank());
        int sentTag = (int) envelope.tag();
        if (latest == null
                || latest.source() != sender
                || latest.tag() != sentTag
                || latest.bytes() != envelope.bytes()) {
            latest = new Status(sender, sentTag, envelope.bytes(), false);
        }
        onMessage(envelope, latest);
    }

    @Override
    protected final void checkMembers() {
        if (!posting.isPosted()) {
            return;
        }
        if (source == ANY) {
            checkAnySender();
        } else if (channel.peers().hasLeft(source)) {
            fail(channel.peers().whyLeft(source));
        } else {
            channel.peers().watch(source);
        }
    }

    /** Watching one member that may still send is enough to learn when none is left. */
    private void checkAnySender() {
        Failure loss = channel.peers().loss();
        if (loss != null) {
            fail(loss);
            return;
        }
        for (int ahead = 1; ahead < channel.size(); ahead++) {
            int member = (channel.rank() + ahead) % channel.size();
            if (!channel.peers().hasLeft(member)) {
                channel.peers().watch(member);
                return;
            }
        }
        if (channel.peers().hasLeft(channel.rank())) {
            failAlone();
        } else if (channel.size() > 1) {
            watch();
            channel.localRank().after(ALONE, this::failAlone);
        }
    }

    private void failAlone() {
        if (posting.isPosted()) {
            fail(Failure.of(Reason.RANK_LEFT, "every other rank has closed its communicator"));
        }
    }

    @Override
    public final void cancel() {
        watch();
        progress().execute(() -> {
            cancelled = true;
            if (posting.isPosted()) {
                complete(CANCELLED);
            }
        });
    }

    /** Its sender may have been told that the message was received, so a matched call goes on to its end. */
    @Override
    protected final void giveUp(Failure why) {
        if (posting.isPosted()) {
            fail(why);
        }
    }

    @Override
    protected void letGo() {
        posting.remove();
    }

    @Override
    public final List<Integer> waitingFor() {
        if (!posting.isPosted()) {
            return List.of();
        }
        return source == ANY
                ? IntStream.range(0, channel.size())
                        .filter(rank -> rank != channel.rank())
                        .boxed()
                        .toList()
                : List.of(source);
    }

    @Override
    public final boolean waitsForAny() {
        return source == ANY && posting.isPosted();
    }

    @Override
    public int awaited() {
        return source;
    }

    @Override
    public final String name() {
        return kind() + " from " + (source == ANY ? "any rank" : "rank " + source)
                + (tag == ANY ? " with any tag" : " with tag " + tag);
    }
}
