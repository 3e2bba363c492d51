package io.troupe.runtime.internal.node;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.join.Directory;
import io.troupe.runtime.internal.membership.Membership;
import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.membership.Timing;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Heartbeat;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.rank.LocalRank;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node's memberships of elastic loops, and its memory of those that it has left. It is state of the node's actor. */
final class Memberships {

    /** The node's actor, which owns the worlds. */
    interface Worlds {
        JoinedWorld open(String name, long world, String nonce, List<Member> members);
    }

    private static final int ENDINGS_KEPT = 1024;

    private final Environment environment;
    private final ControlPlane control;
    private final List<Candidate.Term> terms;
    private final Directory directory;
    private final RandomGenerator random;
    private final Worlds worlds;
    private final Consumer<MembershipCommand> self;
    private final Timing timing;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, ControlMessage.NoMember> endings = new LinkedHashMap<>();
    private final Map<MembershipListener, Farewell> farewells = new LinkedHashMap<>();
    private @Nullable String quitReason;
    private boolean ticking;

    Memberships(LoopHost host, List<Candidate.Term> terms, Directory directory, RandomGenerator random, Worlds worlds) {
        this.environment = host.environment();
        this.control = environment.control();
        this.terms = terms;
        this.directory = directory;
        this.random = random;
        this.worlds = worlds;
        this.self = host.memberships();
        this.timing = new Timing(environment.settings().leaveBehindAfter().toNanos());
    }

    private final class Entry implements Membership.Host {
        final String name;
        final MembershipListener listener;
        final Membership membership;

        Entry(MembershipRequest request, MembershipListener listener) {
            this.name = request.name();
            this.listener = listener;
            this.membership = new Membership(request, terms, environment, directory, random, this);
        }

        Membership now() {
            membership.setTime(environment.clock().nanos());
            return membership;
        }

        @Override
        public void open(Heartbeat.Invitation invitation) {
            JoinedWorld world =
                    worlds.open("loop " + name, invitation.world(), invitation.nonce(), invitation.members());
            LocalRank rank = world.rank();
            rank.unreported().ignoreAll();
            rank.onDoubt((peer, cannotConnect) -> self.accept(
                    new MembershipCommand.Doubt(listener, rank.roster().nodeOf(peer), cannotConnect)));
            listener.onWorld(world);
        }

        @Override
        public void onRetiring(Set<NodeId> members) {
            listener.onRetiring(members);
        }

        @Override
        public void end(Reason reason, String why, ControlMessage.@Nullable LoopFailure failure) {
            leave(failure);
            listener.onEnded(reason, why);
        }

        /** Members that never hear of a mere leaving only wait a little longer, so it gets less time than a failure. */
        void leave(ControlMessage.@Nullable LoopFailure failure) {
            entries.remove(name);
            ControlMessage.NoMember news = new ControlMessage.NoMember(
                    name, control.self(), membership.ticket, membership.step(), failure, true);
            if (!endings.containsKey(name) || news.step() >= 0 || failure != null) {
                endings.put(name, news.unasking());
            }
            if (endings.size() > ENDINGS_KEPT) {
                endings.remove(endings.keySet().iterator().next());
            }
            long nowNanos = environment.clock().nanos();
            Farewell farewell = new Farewell(
                    news, membership.peers(), nowNanos + (failure == null ? timing.settling() : timing.silence()));
            farewells.put(listener, farewell);
            farewell.onTime(control, nowNanos);
        }
    }

    void onCommand(MembershipCommand command) {
        if (command instanceof MembershipCommand.Join join) {
            onJoin(join.request(), join.handle());
        } else if (command instanceof MembershipCommand.Regroup regroup) {
            entryOf(regroup.handle()).ifPresent(entry -> entry.now().onSpent(regroup.world()));
        } else if (command instanceof MembershipCommand.Doubt doubt) {
            entryOf(doubt.handle()).ifPresent(entry -> entry.now().onDoubt(doubt.node(), doubt.cannotConnect()));
        } else if (command instanceof MembershipCommand.Retire retire) {
            entryOf(retire.handle()).ifPresent(entry -> entry.now().retire());
        } else if (command instanceof MembershipCommand.Leave leave) {
            onLeave(leave);
        } else {
            ticking = false;
            List.copyOf(entries.values()).forEach(entry -> entry.now().advance());
            farewells
                    .values()
                    .forEach(farewell ->
                            farewell.onTime(control, environment.clock().nanos()));
        }
        tidy();
    }

    private void onJoin(MembershipRequest request, MembershipListener listener) {
        if (quitReason != null) {
            listener.onEnded(Reason.CLOSED, quitReason);
        } else if (entries.containsKey(request.name())) {
            listener.onEnded(Reason.OTHER, "this node is a member of it already");
        } else {
            Entry entry = new Entry(request, listener);
            entries.put(request.name(), entry);
            Optional.ofNullable(endings.get(request.name()))
                    .ifPresentOrElse(entry.now()::onNoMember, entry.now()::advance);
        }
    }

    private void onLeave(MembershipCommand.Leave leave) {
        entryOf(leave.handle()).ifPresent(entry -> entry.leave(leave.failure()));
        Farewell farewell = farewells.get(leave.handle());
        if (farewell == null) {
            leave.told().complete(null);
        } else {
            var unused = farewell.told.thenRun(() -> leave.told().complete(null));
        }
    }

    private Optional<Entry> entryOf(MembershipListener listener) {
        return entries.values().stream()
                .filter(entry -> entry.listener.equals(listener))
                .findFirst();
    }

    void onMessage(ControlMessage.OfLoop message) {
        Entry entry = entries.get(message.name());
        if (message instanceof Heartbeat heartbeat) {
            directory.onIdentified(heartbeat.from(), true);
            if (entry != null) {
                entry.now().onHeartbeat(heartbeat);
            } else {
                control.send(heartbeat.from(), endingOf(message.name()));
            }
        } else {
            farewells.values().forEach(farewell -> farewell.onAnswer(message.name(), message.from()));
            if (message instanceof ControlMessage.NoMember news && news.asks()) {
                control.send(news.from(), new ControlMessage.Noted(news.name(), control.self()));
            }
            if (message instanceof ControlMessage.NoMember news && entry != null) {
                entry.now().onNoMember(news);
            }
        }
        tidy();
    }

    private ControlMessage.NoMember endingOf(String name) {
        return endings.getOrDefault(name, new ControlMessage.NoMember(name, control.self(), 0, -1, null, false));
    }

    void onView(ClusterView view) {
        entries.values()
                .forEach(entry -> entry.membership.onRemoved(view.removed().keySet()));
    }

    /** The node is going. The result completes when the other members have been told. */
    CompletableFuture<Void> quit(String reason) {
        quitReason = reason;
        List.copyOf(entries.values()).forEach(entry -> entry.end(Reason.CLOSED, reason, null));
        tidy();
        return CompletableFuture.allOf(
                farewells.values().stream().map(farewell -> farewell.told).toArray(CompletableFuture<?>[]::new));
    }

    private void tidy() {
        farewells.values().removeIf(farewell -> farewell.told.isDone());
        if (!ticking && !(entries.isEmpty() && farewells.isEmpty())) {
            ticking = true;
            environment
                    .clock()
                    .schedule(Duration.ofNanos(timing.tick()), () -> self.accept(new MembershipCommand.Tick()));
        }
    }
}
