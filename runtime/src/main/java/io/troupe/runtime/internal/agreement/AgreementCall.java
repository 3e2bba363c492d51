package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.Contexts;
import io.troupe.runtime.internal.channel.Members;
import io.troupe.runtime.internal.channel.OwnedOperation;
import io.troupe.runtime.internal.request.Failure;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call of {@code agree} or {@code shrink}, which ends with a value made from the decision. */
public final class AgreementCall<T> extends OwnedOperation {
    /** Keeps the contexts of shrunk channels apart from those that turns make. */
    private static final long SHRUNK = -2;

    /**
     * What the members agreed on.
     *
     * @param survivors in their old order
     * @param context for a channel of the survivors
     */
    public record Outcome(boolean flag, Members survivors, long context, String label) {}

    private final Agreements agreements;
    private final boolean shrinks;
    private final boolean flag;
    private final Function<Outcome, T> make;
    private @Nullable Sitting sitting;
    private @Nullable Failure abandonedEarly;
    private @Nullable T value;

    /** {@code make} runs under the progress lock. */
    public AgreementCall(
            Agreements agreements, Channel channel, boolean shrinks, boolean flag, Function<Outcome, T> make) {
        super(channel);
        this.agreements = agreements;
        this.shrinks = shrinks;
        this.flag = flag;
        this.make = make;
    }

    /** Once it has ended well. */
    public T value() {
        return Objects.requireNonNull(value);
    }

    @Override
    protected void onStart() {
        sitting = agreements.attend(this, shrinks, flag);
        if (abandonedEarly != null) {
            fail(abandonedEarly);
        }
        sitting.advance();
    }

    /** Before it is started, it goes on to cast its vote, or this rank would count its agreements differently. */
    @Override
    public void abandon(Failure why) {
        if (isStarted()) {
            fail(why);
        } else {
            abandonedEarly = why;
        }
    }

    void onDecision(Decision decision, long number) {
        Failure obstacle = obstacleIn(decision);
        if (obstacle != null) {
            fail(obstacle);
            return;
        }
        Channel channel = channel();
        Members survivors = Members.of(IntStream.range(0, channel.size())
                .filter(member -> !decision.dropped().contains(member))
                .map(channel.members()::worldRank));
        long context = Contexts.derive(Contexts.derive(channel.context(), SHRUNK), number);
        value = make.apply(new Outcome(decision.flag(), survivors, context, "shrink#" + number));
        complete(Status.EMPTY);
    }

    private @Nullable Failure obstacleIn(Decision decision) {
        Channel channel = channel();
        if (decision.dropped().contains(channel.rank())) {
            return Failure.of(Reason.CLOSED, "the cluster has removed this rank, and the others go on without it");
        }
        int culprit = decision.culprit();
        String stays = ", but the cluster has not removed it within troupe.unreachable-timeout";
        return switch (decision.obstacle()) {
            case NONE -> null;
            case CLOSED ->
                Failure.of(Reason.RANK_LEFT, culprit, channel.nameOf(culprit) + " has closed its communicator" + stays);
            case CUT_OFF ->
                Failure.of(
                        Reason.RANK_LOST,
                        culprit,
                        "rank " + decision.witness() + " has lost contact with " + channel.nameOf(culprit) + stays);
            case MISMATCH ->
                Failure.of(
                        Reason.MISMATCH,
                        shrinks ? decision.witness() : culprit,
                        "ranks disagree: rank " + culprit + " called shrink, but rank " + decision.witness()
                                + " called agree");
        };
    }

    @Override
    public boolean outlastsRevocation() {
        return true;
    }

    @Override
    public List<Integer> waitingFor() {
        return sitting == null ? List.of() : sitting.waitingFor();
    }

    @Override
    public String name() {
        return kind();
    }

    @Override
    public String kind() {
        return shrinks ? "shrink" : "agree";
    }
}
