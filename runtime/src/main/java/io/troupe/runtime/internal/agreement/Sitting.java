package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Peer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An {@link Agreement} on a channel, and the call that waits for it. If that call gives up, the sitting goes on, since
 * the other members may yet decide, and the next call takes it over if it is of the same kind.
 */
final class Sitting implements Agreement.Surroundings {
    private final Channel channel;
    private final long number;
    private final boolean shrinks;
    private final Agreements agreements;
    private final Agreement agreement;
    private AgreementCall<?> call;
    private long ticksOfCall;
    private boolean delivered;
    private boolean passedOver;

    Sitting(Agreements agreements, AgreementCall<?> call, long number, boolean shrinks, boolean flag) {
        this.agreements = agreements;
        this.channel = call.channel();
        this.call = call;
        this.number = number;
        this.shrinks = shrinks;
        this.agreement = new Agreement(channel.rank(), channel.size(), shrinks, flag, agreements.patienceTicks(), this);
    }

    /** Returns whether the last call had given up, so that this one now waits in its place. */
    boolean resume(AgreementCall<?> next, boolean nextShrinks) {
        boolean resumes = !delivered && !passedOver && call.isDone() && shrinks == nextShrinks;
        if (resumes) {
            call = next;
            ticksOfCall = 0;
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
        return delivered || (passedOver && agreement.decision() != null) || (call.isDone() && channel.isClosed());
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
        if (++ticksOfCall > agreements.patienceTicks() && !agreements.liveness().givesVerdicts()) {
            IntStream.range(0, channel.size())
                    .filter(member -> isUnreachable(member) && isLost(member))
                    .findFirst()
                    .ifPresent(this::giveUpOn);
        }
    }

    private void giveUpOn(int member) {
        call.fail(Failure.of(
                Reason.RANK_LOST,
                member,
                channel.nameOf(member) + " is unreachable, but may be running: this cluster has no downing provider."
                        + " Down its node, and call " + call.kind() + " again"));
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
        agreements.send(worldRank(member), new Ballot.Addressed(channel.context(), number, ballot));
    }

    @Override
    public boolean isRemoved(int member) {
        return agreements.liveness().isRemoved(worldRank(member));
    }

    @Override
    public boolean isUnreachable(int member) {
        return agreements.liveness().isUnreachable(worldRank(member));
    }

    @Override
    public boolean isLost(int member) {
        return channel.peer(member).state() == Peer.State.LOST;
    }

    private int worldRank(int member) {
        return channel.members().worldRank(member);
    }
}
