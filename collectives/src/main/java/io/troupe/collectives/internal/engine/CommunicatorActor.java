package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.agreement.AgreementCall;
import io.troupe.runtime.internal.agreement.Agreements;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.ChannelOwner;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.RankActor;
import io.troupe.runtime.internal.request.Failure;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The actor of a communicator. Its mailbox puts the calls of all threads in one order, and it takes each schedule through
 * its rounds. It owns the channel, with its matching and its numbering of collectives, the cached schedules and the
 * agreements.
 */
final class CommunicatorActor extends RankActor<CommunicatorActor.Command> implements ChannelOwner {
    sealed interface Command extends LocalCommand {}

    /** Running it tells the actor, so that a call needs no second object to get under the progress lock. */
    record Start(CommunicatorActor actor, ChannelOperation call) implements Command, Runnable {
        @Override
        public void run() {
            actor.tell(this);
        }
    }

    /** The transfers of a schedule's round are done. */
    record Advance(ScheduleRun run) implements Command {}

    record StartPhase(PhasedCollective.PhaseRun phase) implements Command {}

    /** A persistent send or receive has been made, whose actor must stop when this one does. */
    record Adopt(PersistentActor request) implements Command {}

    record Release(PersistentActor request) implements Command {}

    record Revoke() implements Command {}

    /** No call follows; those before it go on. */
    record Close() implements Command {}

    private record Retired() implements Command {}

    private final Channel channel;
    private final ScheduleEngine schedules;
    private final Agreements agreements;
    private final Set<PersistentActor> requests = new LinkedHashSet<>();
    private final Runnable onDeparture;
    private final Consumer<Failure> onClosed;
    private boolean retired;

    /** {@code onClosed} hears why, when the rank leaves its world under the communicator. */
    CommunicatorActor(Channel channel, Planner planner, Place place, Runnable onDeparture, Consumer<Failure> onClosed) {
        super(channel.localRank());
        this.channel = channel;
        this.schedules = ScheduleEngine.sharing(channel, planner, place, run -> tell(new Advance(run)));
        this.agreements = new Agreements(channel);
        this.onDeparture = onDeparture;
        this.onClosed = onClosed;
    }

    @Override
    protected void onCommand(Command command) {
        if (command instanceof Start start) {
            onStart(start.call);
        } else if (command instanceof Advance advance) {
            advance.run.advance();
        } else if (command instanceof StartPhase next) {
            next.phase.start();
        } else if (command instanceof Adopt adopt) {
            requests.add(adopt.request);
        } else if (command instanceof Release release) {
            requests.remove(release.request);
        } else if (command instanceof Revoke) {
            channel.revoke();
        } else if (command instanceof Close) {
            channel.close();
        } else if (command instanceof Retired) {
            retired = true;
        }
        if (channel.isClosed() && !requests.isEmpty()) {
            requests.forEach(request -> request.tell(new PersistentActor.Finished()));
            requests.clear();
        }
    }

    private void onStart(ChannelOperation call) {
        if (call instanceof ScheduleRun run) {
            run.startOn(schedules);
        } else if (call instanceof AgreementCall<?> agreement) {
            agreement.startAmong(agreements);
        } else {
            call.start();
        }
    }

    @Override
    protected boolean isFinished() {
        return retired;
    }

    @Override
    public void onDeparture() {
        onDeparture.run();
    }

    @Override
    public void onBroken(Failure why) {
        if (why.reason() == Reason.CLOSED) {
            onClosed.accept(why);
        }
    }

    @Override
    public void onRetired() {
        tell(new Retired());
    }

    @Override
    public void onMemberLeft(int member) {
        agreements.onMembersChanged();
    }

    @Override
    public void onRankAbsent() {
        agreements.onMembersChanged();
    }

    @Override
    public void onBallot(int from, Notice.Voting voting) {
        agreements.onBallot(from, voting);
    }
}
