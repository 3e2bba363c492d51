package io.troupe.runtime.internal.cluster;

import akka.actor.ActorIdentity;
import akka.actor.DeadLetterSuppression;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.cluster.ClusterEvent;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.alarm.Alarms;
import io.troupe.runtime.internal.cluster.join.ClusterView;
import io.troupe.runtime.internal.cluster.join.Rendezvous;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's one control actor: it runs the joins, follows the membership, and routes messages to each world's actor. */
final class Registrar extends AbstractBehavior<Registrar.Command> {
    sealed interface Command extends DeadLetterSuppression {}

    record Join(JoinRequest request, CompletableFuture<Seat> result) implements Command {}

    /** This node is going; {@code done} completes when the peers have been told. */
    record Quit(String reason, CompletableFuture<Void> done) implements Command {}

    private record Received(ControlMessage message) implements Command {}

    private record Identified(ActorIdentity identity) implements Command {}

    private record Snapshot(ClusterEvent.CurrentClusterState state) implements Command {}

    private record Changed(ClusterEvent.ClusterDomainEvent event) implements Command {}

    private record Release(String name, long world) implements Command {}

    private record WorldStopped(Formation formation) implements Command {}

    private record Tick() implements Command, Alarms.Alarm {}

    private record Child(ActorRef<WorldActor.Command> actor, Formation formation) {}

    private static final Duration TICK = Duration.ofMillis(100);
    private static final String REMOVED = "was removed from the cluster";

    private final Alarms<Command> alarms;
    private final LocalNode local;
    private final CompletableFuture<Void> stopped;
    private final Directory directory;
    private final Membership membership = new Membership();
    private final Map<String, JoinAttempt> names = new HashMap<>();
    private final Map<Long, Child> worlds = new HashMap<>();
    private @Nullable String quitReason;

    /** {@code stopped} is completed when the actor stops. */
    static Behavior<Command> create(LocalNode local, CompletableFuture<Void> stopped) {
        return Behaviors.setup(
                context -> Alarms.with(Command.class, alarms -> new Registrar(context, alarms, local, stopped)));
    }

    private Registrar(
            ActorContext<Command> context, Alarms<Command> alarms, LocalNode local, CompletableFuture<Void> stopped) {
        super(context);
        this.alarms = alarms;
        this.local = local;
        this.stopped = stopped;
        ActorRef<Command> self = context.getSelf();
        context.spawn(inbox(self), LocalNode.INBOX, DispatcherSelector.sameAsParent());
        directory = new Directory(
                local, Adapter.toClassic(context), context.messageAdapter(ActorIdentity.class, Identified::new));
        context.messageAdapter(ClusterEvent.CurrentClusterState.class, Snapshot::new);
        // All of an actor's adapters share one ref, so the snapshot comes through this one too.
        local.cluster()
                .subscribe(
                        Adapter.toClassic(context.messageAdapter(ClusterEvent.ClusterDomainEvent.class, Changed::new)),
                        ClusterEvent.MemberEvent.class,
                        ClusterEvent.ReachabilityEvent.class,
                        ClusterEvent.getClusterShuttingDownInstance().getClass());
    }

    private static Behavior<ControlMessage> inbox(ActorRef<Command> registrar) {
        return Behaviors.receiveMessage(message -> {
            registrar.tell(new Received(message));
            return Behaviors.same();
        });
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Received.class, received -> onReceived(received.message()))
                .onMessage(Join.class, this::onJoin)
                .onMessage(Tick.class, tick -> onEachJoin(Rendezvous::onTick))
                .onMessage(Identified.class, identified -> onIdentity(identified.identity()))
                .onMessage(Snapshot.class, snapshot -> onSnapshot(snapshot.state()))
                .onMessage(Changed.class, changed -> onClusterEvent(changed.event()))
                .onMessage(Release.class, this::onRelease)
                .onMessage(WorldStopped.class, world -> onWorldStopped(world.formation()))
                .onMessage(Quit.class, this::onQuit)
                .onSignal(PostStop.class, stop -> onStop())
                .build();
    }

    private Behavior<Command> onJoin(Join join) {
        String name = join.request().name();
        JoinAttempt earlier = names.get(name);
        if (quitReason != null) {
            join.result().completeExceptionally(join.request().failure(Reason.CLOSED, quitReason));
        } else if (earlier != null && earlier.isPending()) {
            join.result()
                    .completeExceptionally(new IllegalStateException(
                            "this node is already joining \"" + name + "\"; a node has one rank in a world"));
        } else {
            ActorRef<Command> self = getContext().getSelf();
            JoinAttempt attempt = new JoinAttempt(
                    local,
                    directory,
                    membership.view(),
                    join,
                    this::open,
                    world -> self.tell(new Release(name, world)));
            names.put(name, attempt);
            attempt.rendezvous().onTick();
        }
        return tidy();
    }

    private void open(Formation formation, List<ControlMessage.Letter> early) {
        long id = formation.roster().id();
        ActorRef<WorldActor.Command> actor = getContext()
                .spawn(
                        WorldActor.create(local, formation),
                        "world-" + Long.toHexString(id),
                        DispatcherSelector.sameAsParent());
        getContext().watchWith(actor, new WorldStopped(formation));
        worlds.put(id, new Child(actor, formation));
        actor.tell(new WorldActor.ViewChanged(membership.view(), REMOVED));
        early.forEach(letter -> actor.tell(new WorldActor.Received(letter)));
    }

    private Behavior<Command> onReceived(ControlMessage message) {
        if (message instanceof ControlMessage.InWorld inWorld) {
            route(inWorld);
        } else if (message instanceof ControlMessage.Status status) {
            return onStatus(status);
        }
        return this;
    }

    private void route(ControlMessage.InWorld message) {
        Child child = worlds.get(message.world());
        if (child != null) {
            child.actor().tell(new WorldActor.Received(message));
        } else if (message instanceof ControlMessage.Letter letter
                && names.values().stream().noneMatch(attempt -> attempt.keep(letter))) {
            local.inboxOf(letter.sender()).tell(new ControlMessage.Gone(letter.world(), letter.to()));
        }
    }

    private Behavior<Command> onStatus(ControlMessage.Status status) {
        if (status.from().equals(local.id()) || !local.secret().proves(status.from(), status.proof())) {
            return this;
        }
        directory.add(status.from());
        JoinAttempt attempt = names.get(status.name());
        if (attempt != null) {
            attempt.rendezvous().onStanding(status.from(), status.standing(), status.answerWanted());
        } else if (status.answerWanted()) {
            directory.send(status.from(), status.name(), new Standing.Absent(), false);
        }
        return tidy();
    }

    private Behavior<Command> onIdentity(ActorIdentity identity) {
        return directory
                .answerer(identity)
                .map(node -> {
                    if (identity.getActorRef().isEmpty()) {
                        return onEachJoin(join -> join.onStanding(node, new Standing.Absent(), false));
                    }
                    directory.add(node);
                    return onEachJoin(join -> join.ask(node));
                })
                .orElse(this);
    }

    private Behavior<Command> onSnapshot(ClusterEvent.CurrentClusterState state) {
        membership.onSnapshot(state);
        return spread(REMOVED);
    }

    private Behavior<Command> onClusterEvent(ClusterEvent.ClusterDomainEvent event) {
        if (quitReason != null) {
            // A node that is shutting down is told that all the others were removed, which is not so.
            return this;
        }
        if (event instanceof ClusterEvent.ReachabilityEvent change) {
            membership.onReachability(change.member(), change instanceof ClusterEvent.ReachableMember);
            return spread(REMOVED);
        }
        if (!(event instanceof ClusterEvent.MemberEvent change)) {
            return onQuit(new Quit("this node is shutting down", new CompletableFuture<>()));
        }
        membership.onMember(change.member());
        String fate = Membership.fateOf(change.member());
        if (change.member().uniqueAddress().equals(local.cluster().selfUniqueAddress())
                && !membership.view().members().contains(local.id())) {
            return onQuit(new Quit("this node " + fate, new CompletableFuture<>()));
        }
        return spread(fate);
    }

    private Behavior<Command> spread(String fate) {
        ClusterView view = membership.view();
        directory.retain(view.members());
        worlds.values().forEach(child -> child.actor().tell(new WorldActor.ViewChanged(view, fate)));
        return onEachJoin(join -> join.onView(view));
    }

    private Behavior<Command> onRelease(Release release) {
        JoinAttempt attempt = names.get(release.name());
        if (attempt != null) {
            attempt.rendezvous().release(release.world());
        }
        return tidy();
    }

    private Behavior<Command> onWorldStopped(Formation formation) {
        worlds.remove(formation.roster().id());
        formation.stopped().complete(null);
        formation.result().completeExceptionally(formation.request().failure(Reason.OTHER, "it did not open"));
        return onRelease(
                new Release(formation.roster().name(), formation.roster().id()));
    }

    private Behavior<Command> onQuit(Quit quit) {
        String reason = quitReason == null ? quit.reason() : quitReason;
        quitReason = reason;
        CompletableFuture<?>[] told = worlds.values().stream()
                .map(child -> {
                    CompletableFuture<Void> flushed = new CompletableFuture<>();
                    child.actor().tell(new WorldActor.Quit(reason, flushed));
                    return CompletableFuture.anyOf(flushed, child.formation().stopped());
                })
                .toArray(CompletableFuture<?>[]::new);
        var unused = CompletableFuture.allOf(told).thenRun(() -> quit.done().complete(null));
        return onEachJoin(join -> join.abandon(Reason.CLOSED, reason));
    }

    private Behavior<Command> onStop() {
        worlds.values().forEach(child -> child.formation().stopped().complete(null));
        stopped.complete(null);
        return this;
    }

    private Behavior<Command> onEachJoin(Consumer<Rendezvous> action) {
        names.values().forEach(attempt -> action.accept(attempt.rendezvous()));
        return tidy();
    }

    /** Forgets names that this node has no more part in, and ticks only while a join needs it. */
    private Behavior<Command> tidy() {
        names.values().removeIf(attempt -> attempt.rendezvous().standing() instanceof Standing.Absent);
        if (!alarms.isSet(new Tick())
                && names.values().stream()
                        .anyMatch(attempt -> attempt.rendezvous().needsTicks())) {
            alarms.set(new Tick(), TICK);
        }
        return this;
    }
}
