package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.Members;
import io.troupe.runtime.internal.channel.Router;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Liveness;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A rank's agreements on all its channels: it numbers them, and brings them ballots and ticks. Under the progress lock. */
public final class Agreements {
    private static final Duration TICK = Duration.ofMillis(250);

    /** The agreements of one channel. */
    private static final class Series {
        final Channel channel;
        final Map<Long, Sitting> sittings = new TreeMap<>();
        long entered;

        Series(Channel channel) {
            this.channel = channel;
        }
    }

    private final Router router;
    private final ControlPlane control;
    private final Liveness liveness;
    private final long patienceTicks;
    private final Map<Long, Series> byContext = new HashMap<>();
    private boolean ticking;

    public Agreements(Router router, ControlPlane control, Liveness liveness, Duration patience) {
        this.router = router;
        this.control = control;
        this.liveness = liveness;
        this.patienceTicks = patience.dividedBy(TICK) + 1;
    }

    Sitting attend(AgreementCall<?> call, boolean shrinks, boolean flag) {
        Series series = byContext.computeIfAbsent(call.channel().context(), context -> new Series(call.channel()));
        series.sittings.values().removeIf(Sitting::isOver);
        scheduleTick();
        for (Sitting earlier : series.sittings.values()) {
            if (earlier.resume(call, shrinks)) {
                return earlier;
            }
        }
        series.sittings.values().forEach(Sitting::passOver);
        Sitting sitting = new Sitting(this, call, series.entered, shrinks, flag);
        series.sittings.put(series.entered++, sitting);
        return sitting;
    }

    /** A rank that has aborted says nothing, and its peers hear that its node no longer has the world. */
    public void onBallot(int from, Ballot.Addressed letter) {
        if (router.isAborted()) {
            return;
        }
        Series series = byContext.get(letter.context());
        Sitting sitting = series == null ? null : series.sittings.get(letter.number());
        if (series != null && sitting != null && sitting.isActive()) {
            int member = series.channel.members().rankOf(from);
            if (member != Members.ABSENT) {
                sitting.onBallot(member, letter.ballot());
            }
        } else if (!(letter.ballot() instanceof Ballot.Out)
                && ((series != null && letter.number() < series.entered) || isClosed(letter.context()))) {
            send(from, new Ballot.Addressed(letter.context(), letter.number(), new Ballot.Out()));
        }
    }

    private boolean isClosed(long context) {
        Channel channel = router.channel(context);
        return channel == null ? router.isRetired(context) : channel.isClosed();
    }

    public void onVerdict() {
        active().forEach(Sitting::advance);
    }

    private void scheduleTick() {
        if (!ticking) {
            ticking = true;
            router.after(TICK, this::onTick);
        }
    }

    private void onTick() {
        ticking = false;
        active().forEach(Sitting::onTick);
        byContext.values().forEach(series -> series.sittings.values().removeIf(Sitting::isOver));
        byContext.values().removeIf(series -> series.sittings.isEmpty() && series.channel.isClosed());
        if (!active().isEmpty()) {
            scheduleTick();
        }
    }

    private List<Sitting> active() {
        return byContext.values().stream()
                .flatMap(series -> series.sittings.values().stream())
                .filter(sitting -> sitting.isActive() && !router.isAborted())
                .toList();
    }

    void send(int worldRank, Ballot.Addressed letter) {
        control.post(worldRank, letter);
    }

    Liveness liveness() {
        return liveness;
    }

    long patienceTicks() {
        return patienceTicks;
    }
}
