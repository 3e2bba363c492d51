package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.protocol.Signature;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A channel's collective calls, by number: those in progress, what has come for later ones, and what earlier ones were. */
public final class CollectiveSequence {
    private static final int HISTORY = 64;

    private final Channel channel;
    // The signatures of recent calls, as numbers, which cost the collector nothing to store.
    private final long[] calls = new long[HISTORY];
    private final long[] sizes = new long[HISTORY];
    private final RecentNumbers failed = new RecentNumbers();
    private final Map<Long, ArrayList<Envelope>> earlyMessages = new HashMap<>();
    private final Map<Long, Failure> earlyFailures = new HashMap<>();

    // Usually one call is in progress, and the map is not touched.
    private @Nullable CollectiveCall latest;
    private final Map<Long, CollectiveCall> older = new HashMap<>();

    private long entered;
    private long fewestAtClose = Long.MAX_VALUE;
    private int firstToClose;

    /** The last call that ended well without hearing from every rank that it sent to. */
    private long lastUnconfirmed = -1;

    /** What went wrong in a call after it had returned. The next call throws it, or else closing the world does. */
    private @Nullable Failure late;

    private boolean departureReported;

    CollectiveSequence(Channel channel) {
        this.channel = channel;
    }

    /** How many calls this rank has entered, which is the number of the next. */
    public long entered() {
        return entered;
    }

    /** For a call that this rank has entered, if it was recent. */
    public @Nullable Signature signatureOf(long number) {
        CollectiveCall call = inProgress(number);
        if (call != null) {
            return call.signature();
        }
        return number >= 0 && number < entered && entered - number <= HISTORY
                ? new Signature(calls[slot(number)], sizes[slot(number)])
                : null;
    }

    public @Nullable CollectiveCall inProgress(long number) {
        return latest != null && latest.number() == number ? latest : older.get(number);
    }

    long enter(CollectiveCall call) {
        if (latest != null) {
            older.put(latest.number(), latest);
        }
        latest = call;
        calls[slot(entered)] = call.signature().call();
        sizes[slot(entered)] = call.signature().bytes();
        return entered++;
    }

    private static int slot(long number) {
        return (int) (number & (HISTORY - 1));
    }

    @Nullable
    Failure takeEarlyFailure(long number) {
        return earlyFailures.isEmpty() ? null : earlyFailures.remove(number);
    }

    @SuppressWarnings("NonApiType") // A cast to an interface here took a tenth of a small call.
    @Nullable
    ArrayList<Envelope> takeEarlyMessages(long number) {
        return earlyMessages.isEmpty() ? null : earlyMessages.remove(number);
    }

    @Nullable
    Failure takeLateFailure() {
        Failure failure = late;
        if (failure != null) {
            late = null;
            failure.markReported();
        }
        return failure;
    }

    void leave(CollectiveCall call, boolean unconfirmed) {
        if (latest == call) {
            latest = null;
        } else {
            older.remove(call.number());
        }
        if (call.failure() != null) {
            failed.add(call.number());
        } else if (unconfirmed) {
            lastUnconfirmed = Math.max(lastUnconfirmed, call.number());
        }
    }

    /** Why a call cannot be completed, if it cannot. */
    @Nullable
    Failure obstacleTo(long number) {
        Failure loss = channel.peers().loss();
        return loss == null && number >= fewestAtClose ? tookNoPart(firstToClose) : loss;
    }

    /** For a member that has left, and that a call still has a message to or from. */
    Failure whyNoPart(int member, long number) {
        if (!channel.peers().hasClosed(member) || number >= fewestAtClose) {
            return tookNoPart(member);
        }
        return Failure.of(
                Reason.MISMATCH,
                member,
                "ranks disagree on call #" + number + ": " + channel.peers().nameOf(member)
                        + " made a call that needed nothing more of rank " + channel.rank()
                        + ", and closed its communicator");
    }

    private Failure tookNoPart(int member) {
        return channel.peers()
                .blame(member, Reason.RANK_LEFT, "closed its communicator without taking part in this call");
    }

    void onEnvelope(int source, Envelope envelope) {
        long number = envelope.tag();
        CollectiveCall call = inProgress(number);
        if (call != null) {
            call.onEnvelope(envelope);
        } else if (number >= entered && !channel.isClosed()) {
            envelope.retain();
            earlyMessages.computeIfAbsent(number, absent -> new ArrayList<>(2)).add(envelope);
        } else {
            if (number < entered && !failed.contains(number)) {
                reportMismatch(number, source, signatureOf(envelope), "");
            }
            envelope.decline();
        }
    }

    static Signature signatureOf(Envelope envelope) {
        return new Signature(envelope.call(), envelope.callBytes());
    }

    /** Fails a call that this rank has entered, on every member, because {@code other} is in another. */
    public void reportMismatch(long number, int other, Signature theirs, String detail) {
        Signature ours = signatureOf(number);
        Signature.Names names = channel.naming.names();
        String text = "ranks disagree on call #" + number + ": rank " + channel.rank() + " called "
                + (ours == null ? "another collective" : names.describe(ours)) + ", but rank " + other + " called "
                + names.describe(theirs) + detail;
        onFailure(number, Failure.of(Reason.MISMATCH, other, text), true);
        announce(number, Failure.of(Reason.MISMATCH, channel.rank(), text), true);
    }

    /** The one way in which a collective's failure reaches the other members. */
    void announce(long number, Failure why, boolean tellsFinished) {
        channel.localRank()
                .announce(new Announcement.CollectiveFailed(
                        channel.context(),
                        channel.members().asSet(),
                        number,
                        why.reason(),
                        why.peer(),
                        why.text(),
                        tellsFinished));
    }

    void onFailure(long number, Failure why, boolean tellsFinished) {
        CollectiveCall call = inProgress(number);
        if (call != null) {
            call.fail(why);
        } else if (number >= entered) {
            earlyFailures.putIfAbsent(number, why);
        } else if (tellsFinished && failed.add(number)) {
            noteLate(why.prefixed("it did its own part, but the earlier call #" + number + " went wrong: "));
        }
    }

    private void noteLate(Failure why) {
        if (late == null) {
            late = why;
            channel.localRank().unreported().add("a collective on " + channel, why);
        }
    }

    void onMemberClosed(int member, long collectives) {
        if (collectives >= fewestAtClose) {
            return;
        }
        fewestAtClose = collectives;
        firstToClose = member;
        if (collectives < entered) {
            channel.localRank().channelTable().childrenOf(channel.context()).values().stream()
                    .mapToLong(Channel.Parent::number)
                    .filter(number -> number >= collectives && number < entered)
                    .forEach(number -> announce(number, tookNoPart(member), false));
        }
        if (collectives <= lastUnconfirmed && !departureReported) {
            noteLate(
                    tookNoPart(member).prefixed("it did its own part, but call #" + lastUnconfirmed + " went wrong: "));
        }
    }

    /** A program that knows that a member has left needs no word of the calls that it missed. */
    void onDepartureReported() {
        departureReported = true;
        if (late != null && late.reason() == Reason.RANK_LEFT) {
            takeLateFailure();
        }
    }

    /** Drops the messages of calls that this rank never entered. A sender that has departed believes that its call took effect, and only this rank can tell that it did not. */
    void close() {
        earlyMessages.forEach((number, envelopes) -> {
            int sender = channel.members().rankOf(envelopes.get(0).peer().rank());
            if (!earlyFailures.containsKey(number)
                    && channel.localRank()
                            .detector()
                            .hasDeparted(envelopes.get(0).peer().rank())) {
                noteLate(Failure.of(
                        Reason.MISMATCH,
                        sender,
                        "this rank closed without making call #" + number + ", in which "
                                + channel.peers().nameOf(sender) + " called "
                                + channel.naming.names().describe(signatureOf(envelopes.get(0)))));
            }
        });
        dropEarly();
    }

    void onBroken() {
        onDepartureReported();
        dropEarly();
    }

    private void dropEarly() {
        earlyMessages.values().forEach(envelopes -> envelopes.forEach(Envelope::decline));
        earlyMessages.clear();
        earlyFailures.clear();
    }
}
