package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.failure.FailureDetector;
import io.troupe.runtime.internal.protocol.Ballot;
import io.troupe.runtime.internal.protocol.Decision;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.rank.Channel;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One {@link Agreement} on a channel, and the call that waits for it. If that call gives up, the instance goes on, since
 * the other members may yet decide, and the next call takes it over if it is of the same kind.
 */
final class AgreementRun implements Agreement.Membership {
    private static final Logger LOG = LoggerFactory.getLogger("io.troupe.stalls");

    private final Channel channel;
    private final FailureDetector detector;
    private final long number;

    private final long patienceTicks;
    private final Agreement agreement;
    private AgreementCall<?> call;
    private long ticksOfCall;
    private boolean delivered;
    private boolean passedOver;
    private boolean waitLogged;

    AgreementRun(AgreementCall<?> call, long number, long patienceTicks) {
        this.channel = call.channel();
        this.detector = channel.localRank().detector();
        this.call = call;
        this.number = number;

        this.patienceTicks = patienceTicks;
        this.agreement = new Agreement(channel.rank(), channel.size(), call.shrinks, call.flag, patienceTicks, this);
    }

    /** Returns whether the last call had given up, so that this one now waits in its place. */
    boolean resume(AgreementCall<?> next) {
        boolean resumes = !delivered && !passedOver && call.isDone() && call.shrinks == next.shrinks;
        if (resumes) {
            call = next;
            ticksOfCall = 0;
            waitLogged = false;
        }
        return resumes;
    }

    /** A later agreement is starting, so a call that gave up on this one will not come back to it. */
    void passOver() {
        passedOver = call.isDone();
    }

    /** Whether it still has a part to play in the protocol. */
    boolean isActive() {
        return agreement.decision() == null && !isOver();
    }

    /** Whether no call will want its decision. */
    boolean isOver() {
        return delivered
                || (passedOver && agreement.decision() != null)
                || (call.isDone() && channel.isClosed())
                || channel.localRank().departure().isLeaving();
    }

    List<Integer> waitingFor() {
        return agreement.waitingFor();
    }

    void onBallot(int from, Ballot ballot) {
        agreement.onBallot(from, ballot);
        deliver();
    }

    void advance() {
        agreement.advance();
        deliver();
    }

    void onTick() {
        agreement.onTick();
        deliver();
        ticksOfCall++;
        if (isActive()) {
            logWaitForVerdict();
            Stream.concat(waitingFor().stream().filter(this::isLost), disputed())
                    .distinct()
                    .forEach(this::awaitVerdictOn);
        }
    }

    /** Once for each call, so that a program which seems stuck says why long before a stall report does. */
    private void logWaitForVerdict() {
        if (waitLogged || call.isDone()) {
            return;
        }
        List<Integer> undecided = IntStream.range(0, channel.size())
                .filter(member -> !isRemoved(member))
                .filter(member -> isLost(member) || isUnreachable(member) || agreement.hasClosed(member))
                .boxed()
                .toList();
        if (!undecided.isEmpty()) {
            waitLogged = true;
            int first = undecided.get(0);
            LOG.warn(
                    "{} waits for the cluster's verdict on {}, which {}{}",
                    call.describe(),
                    channel.peers().nameOf(first),
                    isLost(first) ? "is lost" : isUnreachable(first) ? "is unreachable" : "has closed the communicator",
                    undecided.size() == 1 ? "" : ", and on " + (undecided.size() - 1) + " more");
        }
    }

    private Stream<Integer> disputed() {
        return IntStream.range(0, channel.size())
                .filter(member -> detector.isDisputed(worldRank(member)))
                .boxed();
    }

    private void awaitVerdictOn(int member) {
        channel.localRank().evict(worldRank(member));
        if (ticksOfCall > patienceTicks && !detector.awaitsClusterVerdicts() && isUnreachable(member)) {
            call.fail(channel.peers()
                    .blame(
                            member,
                            Reason.RANK_LOST,
                            "is unreachable, but may be running: this cluster has no downing provider."
                                    + " Down its node, and call " + call.kind() + " again"));
        }
    }

    private void deliver() {
        Decision decision = agreement.decision();
        if (decision != null && !call.isDone()) {
            delivered = true;
            call.onDecision(decision, number);
        }
    }

    @Override
    public void send(int member, Ballot ballot) {
        if (ballot instanceof Ballot.Vote && disputed().findAny().isPresent()) {
            // The coordinator may keep a member that this rank can never use. The vote is sent again at each tick.
            return;
        }
        channel.peers().tell(member, new Notice.Voting(channel.context(), number, ballot));
    }

    @Override
    public boolean isRemoved(int member) {
        return detector.isRemoved(worldRank(member));
    }

    @Override
    public boolean hasDeparted(int member) {
        return detector.hasDeparted(worldRank(member));
    }

    @Override
    public boolean isUnreachable(int member) {
        return detector.isUnreachable(worldRank(member));
    }

    @Override
    public boolean isLost(int member) {
        return detector.isLost(worldRank(member));
    }

    private int worldRank(int member) {
        return channel.members().worldRank(member);
    }
}
