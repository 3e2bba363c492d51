package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.internal.protocol.Ballot;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.rank.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The agreements of one channel: it numbers them, and brings them ballots and ticks. Under the progress lock. */
public final class Agreements {
    private static final Duration TICK = Duration.ofMillis(250);

    private final Channel channel;

    private final Map<Long, AgreementRun> instances = new TreeMap<>();
    private long entered;
    private boolean ticking;

    public Agreements(Channel channel) {
        this.channel = channel;
    }

    AgreementRun enter(AgreementCall<?> call) {
        instances.values().removeIf(AgreementRun::isOver);
        scheduleTick();
        for (AgreementRun earlier : instances.values()) {
            if (earlier.resume(call)) {
                return earlier;
            }
        }
        instances.values().forEach(AgreementRun::passOver);

        Duration patience = channel.localRank().environment().settings().unreachableTimeout();
        AgreementRun instance = new AgreementRun(call, entered, patience.dividedBy(TICK) + 1);
        instances.put(entered++, instance);
        return instance;
    }

    public void onBallot(int from, Notice.Voting voting) {
        AgreementRun instance = instances.get(voting.number());
        if (instance != null && instance.isActive()) {
            instance.onBallot(from, voting.ballot());
        } else if (!(voting.ballot() instanceof Ballot.Out) && (voting.number() < entered || channel.isClosed())) {
            channel.peers().tell(from, new Notice.Voting(channel.context(), voting.number(), new Ballot.Out()));
        }
    }

    /** A member has departed, or been lost or removed. */
    public void onMembersChanged() {
        active().forEach(AgreementRun::advance);
    }

    private void scheduleTick() {
        if (!ticking) {
            ticking = true;
            channel.localRank().after(TICK, this::onTick);
        }
    }

    private void onTick() {
        ticking = false;
        active().forEach(AgreementRun::onTick);
        instances.values().removeIf(AgreementRun::isOver);
        if (!active().isEmpty()) {
            scheduleTick();
        }
    }

    private List<AgreementRun> active() {
        return instances.values().stream().filter(AgreementRun::isActive).toList();
    }
}
