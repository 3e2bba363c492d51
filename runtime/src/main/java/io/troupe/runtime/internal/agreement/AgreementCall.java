package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Decision;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.Contexts;
import io.troupe.runtime.internal.rank.Members;
import io.troupe.runtime.internal.request.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call of {@code agree} or {@code shrink}, which ends with a value made from the decision. */
public final class AgreementCall<T> extends ChannelOperation {
    /** Keeps the contexts of shrunk channels apart from those that collectives make. */
    private static final long SHRUNK = -2;

    /**
     * What the members agreed on.
     *
     * @param survivors in their old order
     * @param context for a channel of the survivors
     */
    public record Outcome(boolean flag, Members survivors, long context, String label) {}

    final boolean shrinks;
    final boolean flag;

    private final Function<Outcome, T> make;
    private @Nullable Agreements agreements;
    private @Nullable AgreementRun instance;
    private @Nullable T value;

    /** {@code make} runs under the progress lock. */
    public AgreementCall(Channel channel, boolean shrinks, boolean flag, Function<Outcome, T> make) {
        super(channel);
        this.shrinks = shrinks;
        this.flag = flag;
        this.make = make;
    }

    /** Starts it as the next of its channel's agreements. */
    public void startAmong(Agreements ofChannel) {
        agreements = ofChannel;
        start();
    }

    /** Once it has ended well. */
    public T value() {
        return Objects.requireNonNull(value);
    }

    @Override
    protected void begin() {
        instance = Objects.requireNonNull(agreements).enter(this);
        instance.advance();
    }

    void onDecision(Decision decision, long number) {
        Failure obstacle = obstacleIn(decision);
        if (obstacle == null) {
            Channel channel = channel();
            Set<Integer> dropped = new HashSet<>(decision.dropped());
            Members survivors = Members.of(IntStream.range(0, channel.size())
                    .filter(member -> !dropped.contains(member))
                    .map(channel.members()::worldRank));
            long context = Contexts.derive(Contexts.derive(channel.context(), SHRUNK), number);
            value = make.apply(new Outcome(decision.flag(), survivors, context, "shrink#" + number));
        }
        end(obstacle);
    }

    private @Nullable Failure obstacleIn(Decision decision) {
        if (decision.dropped().contains(channel().rank())) {
            return Failure.of(Reason.CLOSED, "the cluster has removed this rank, and the others go on without it");
        }
        int culprit = decision.culprit();
        return switch (decision.obstacle()) {
            case NONE -> null;
            case CLOSED ->
                channel()
                        .peers()
                        .blame(
                                culprit,
                                Reason.RANK_LEFT,
                                "has closed its communicator, but the cluster has not removed it within troupe.unreachable-timeout");
            case MISMATCH ->
                Failure.of(
                        Reason.MISMATCH,
                        shrinks ? decision.witness() : culprit,
                        "ranks disagree: rank " + culprit + " called shrink, but rank " + decision.witness()
                                + " called agree");
        };
    }

    @Override
    protected boolean outlastsRevocation() {
        return true;
    }

    @Override
    public boolean isDueFromStart() {
        return true;
    }

    @Override
    public List<Integer> waitingFor() {
        return instance == null ? List.of() : instance.waitingFor();
    }

    @Override
    public String kind() {
        return shrinks ? "shrink" : "agree";
    }
}
