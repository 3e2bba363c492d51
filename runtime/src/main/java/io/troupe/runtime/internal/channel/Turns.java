package io.troupe.runtime.internal.channel;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A channel's sequence of turns: those in progress, what has come for later ones, and what earlier ones were. */
public final class Turns {
    private static final int HISTORY = 64;

    private final Channel channel;
    private final Signature.Names names;
    private final @Nullable Signature[] history = new Signature[HISTORY];
    private final RecentNumbers failed = new RecentNumbers();
    private final Map<Long, ArrayList<Envelope>> earlyMessages = new HashMap<>();
    private final Map<Long, Failure> earlyFailures = new HashMap<>();
    private final Map<Long, Channel> offspring = new HashMap<>();

    // Usually one turn is in progress, and the map is not touched.
    private @Nullable Turn latest;
    private final Map<Long, Turn> older = new HashMap<>();

    private long entered;
    private @Nullable Failure unreported;

    Turns(Channel channel, Signature.Names names) {
        this.channel = channel;
        this.names = names;
    }

    /** How many turns this rank has entered, which is the number of the next. */
    public long entered() {
        return entered;
    }

    public Signature.Names names() {
        return names;
    }

    /** The call of a turn that this rank has entered, if it was recent. */
    public @Nullable Signature signatureOf(long number) {
        Turn turn = inProgress(number);
        if (turn != null) {
            return turn.signature();
        }
        return number >= 0 && number < entered && entered - number <= HISTORY ? history[slot(number)] : null;
    }

    /** Ties a channel to the turn that made it without a message: it breaks if that turn proves to have failed. */
    public void adopt(long number, Channel child) {
        offspring.put(number, child);
    }

    public void disown(long number) {
        offspring.remove(number);
    }

    long enter(Turn turn) {
        if (latest != null) {
            older.put(latest.number(), latest);
        }
        latest = turn;
        history[slot(entered)] = turn.signature();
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
    Failure takeUnreported() {
        Failure failure = unreported;
        unreported = null;
        return failure;
    }

    void leave(Turn turn, boolean well) {
        if (latest == turn) {
            latest = null;
        } else {
            older.remove(turn.number());
        }
        if (!well) {
            failed.add(turn.number());
        }
    }

    private @Nullable Turn inProgress(long number) {
        return latest != null && latest.number() == number ? latest : older.get(number);
    }

    void onEnvelope(int source, Envelope envelope) {
        long number = envelope.address().tag();
        if (number >= entered) {
            if (channel.isClosed()) {
                envelope.decline();
            } else {
                envelope.retain();
                earlyMessages
                        .computeIfAbsent(number, absent -> new ArrayList<>(2))
                        .add(envelope);
            }
            return;
        }
        Turn turn = inProgress(number);
        if (turn != null) {
            turn.onEnvelope(envelope);
            return;
        }
        if (!failed.contains(number)) {
            reportMismatch(number, source, signatureOf(envelope), "");
        }
        envelope.decline();
    }

    static Signature signatureOf(Envelope envelope) {
        return new Signature(envelope.address().call(), envelope.address().callBytes());
    }

    /** Fails a turn that this rank has entered, on every member, because {@code other} is in another call. */
    public void reportMismatch(long number, int other, Signature theirs, String detail) {
        Signature ours = signatureOf(number);
        String text = "ranks disagree on call #" + number + ": rank " + channel.rank() + " called "
                + (ours == null ? "another collective" : names.describe(ours)) + ", but rank " + other + " called "
                + names.describe(theirs) + detail;
        channel.tellOthers(Notice.Kind.MISMATCHED, number, text);
        onFailure(number, Failure.of(Reason.MISMATCH, other, text), true);
    }

    /** Fails a turn that this rank is in, on every member. */
    public void timeOut(long number, String report) {
        channel.tellOthers(Notice.Kind.TIMED_OUT, number, report);
        onFailure(number, Failure.of(Reason.TIMEOUT, report), false);
    }

    void onNotice(int source, Notice notice) {
        if (notice.kind() == Notice.Kind.TIMED_OUT) {
            onFailure(notice.number(), Failure.of(Reason.TIMEOUT, notice.text()), true);
            return;
        }
        Reason reason = notice.kind() == Notice.Kind.MISMATCHED ? Reason.MISMATCH : Reason.PEER_FAILED;
        onFailure(notice.number(), Failure.of(reason, source, notice.text()), notice.kind() != Notice.Kind.REFUSED);
    }

    private void onFailure(long number, Failure why, boolean reportLate) {
        Turn turn = inProgress(number);
        Channel child = offspring.get(number);
        if (turn != null) {
            turn.fail(why);
        } else if (number >= entered) {
            earlyFailures.putIfAbsent(number, why);
        } else if (child != null) {
            child.breakWith(why);
        } else if (failed.add(number) && reportLate && unreported == null) {
            unreported = why.prefixed("it did its own part, but the earlier call #" + number + " went wrong: ");
        }
    }

    void checkOffspring() {
        Map.copyOf(offspring).forEach((number, child) -> {
            Failure why = channel.attendance().skipped(number);
            if (why != null) {
                child.breakWith(why);
            }
        });
    }

    void breakOffspring(Failure why) {
        List.copyOf(offspring.values()).forEach(child -> child.breakWith(why));
    }

    void dropEarly() {
        earlyMessages.values().forEach(envelopes -> envelopes.forEach(Envelope::decline));
        earlyMessages.clear();
        earlyFailures.clear();
    }
}
