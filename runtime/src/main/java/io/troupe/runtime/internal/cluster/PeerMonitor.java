package io.troupe.runtime.internal.cluster;

import akka.actor.ActorIdentity;
import akka.actor.Identify;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.javadsl.TimerScheduler;
import io.troupe.runtime.internal.node.NodeActor;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.LocalRank;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Stands in for the cluster on a node that has none. It sends heartbeats to the peers that {@link PeerLiveness} picks,
 * dials the ports of those in doubt, and gives the {@link NodeActor} the view. With no world open it does nothing.
 */
final class PeerMonitor extends AbstractBehavior<PeerMonitor.Command> {
    sealed interface Command extends LocalCommand {}

    /** Watches the rank's peers until its world ends. */
    record Watch(LocalRank rank) implements Command {}

    private record Ended(long world) implements Command {}

    private record Suspect(NodeId node) implements Command {}

    private record Tick() implements Command {}

    private record Answered(ActorIdentity identity) implements Command {}

    private record Probed(NodeId node, boolean ended) implements Command {}

    record PeerWatch(Consumer<Command> monitor) implements ArteryControlPlane.Liveness {
        @Override
        public boolean hasDowningProvider() {
            return false;
        }

        @Override
        public void identify(NodeId node, String inboxPath) {
            throw new IllegalStateException("the view of a node with no cluster lists no member " + node);
        }

        @Override
        public void expectExit(NodeId node) {
            // No vote depends on it.
        }

        @Override
        public void suspect(NodeId node) {
            monitor.accept(new Suspect(node));
        }
    }

    private static final Duration HEARTBEAT = Duration.ofSeconds(3);

    /** A firewall may refuse for a moment, so a port must do so every time for a second. */
    private static final int REFUSALS = 5;

    private static final long BETWEEN_DIALS_MILLIS = 250;
    private static final int DIAL_MILLIS = 1000;

    private final ActorRef<NodeActor.Command> node;
    private final ArteryControlPlane control;
    private final TimerScheduler<Command> timers;
    private final ActorRef<ActorIdentity> answers;
    private final PeerLiveness peers;
    private final Set<NodeId> probing = new HashSet<>();
    private ClusterView published = ClusterView.EMPTY;

    static Behavior<Command> create(ActorRef<NodeActor.Command> node, ArteryControlPlane control) {
        return Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new PeerMonitor(context, timers, node, control)));
    }

    private PeerMonitor(
            ActorContext<Command> context,
            TimerScheduler<Command> timers,
            ActorRef<NodeActor.Command> node,
            ArteryControlPlane control) {
        super(context);
        this.node = node;
        this.control = control;
        this.timers = timers;
        this.answers = context.messageAdapter(ActorIdentity.class, Answered::new);
        this.peers = new PeerLiveness(control.self());
        publish();
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Watch.class, watch -> onWatch(watch.rank))
                .onMessage(Ended.class, ended -> onEnded(ended.world))
                .onMessage(Suspect.class, suspect -> onSuspect(suspect.node))
                .onMessage(Tick.class, tick -> onTick())
                .onMessage(Answered.class, answered -> onAnswer(answered.identity))
                .onMessage(Probed.class, this::onProbed)
                .build();
    }

    private Behavior<Command> onWatch(LocalRank rank) {
        Roster roster = rank.roster();
        if (peers.isIdle()) {
            timers.startTimerWithFixedDelay(new Tick(), HEARTBEAT);
        }
        peers.onWorldOpened(
                roster.id(), roster.members().stream().map(Member::node).toList());
        getContext().pipeToSelf(rank.departure().ended(), (untold, failure) -> new Ended(roster.id()));
        return this;
    }

    private Behavior<Command> onEnded(long world) {
        peers.onWorldEnded(world);
        if (peers.isIdle()) {
            timers.cancelAll();
        }
        return publish();
    }

    private Behavior<Command> onSuspect(NodeId peer) {
        if (peers.onSuspected(peer)) {
            probe(peer);
        }
        return this;
    }

    private Behavior<Command> onTick() {
        peers.silent().forEach(this::probe);
        for (NodeId peer : peers.nextHeartbeats()) {
            Adapter.toClassic(getContext())
                    .actorSelection(control.inboxPathOf(peer))
                    .tell(new Identify(peer.uid()), Adapter.toClassic(answers));
        }
        return publish();
    }

    private Behavior<Command> onAnswer(ActorIdentity identity) {
        if (identity.correlationId() instanceof Long uid) {
            peers.onAnswer(uid);
        }
        return publish();
    }

    private void probe(NodeId peer) {
        if (probing.add(peer)) {
            Executor blocking = getContext().getSystem().dispatchers().lookup(DispatcherSelector.blocking());
            getContext()
                    .pipeToSelf(
                            CompletableFuture.supplyAsync(() -> hasEnded(peer), blocking),
                            (ended, failure) -> new Probed(peer, failure == null && ended));
        }
    }

    /** Only a machine that is up and has no such process refuses. A dial that gets no answer shows nothing. */
    private static boolean hasEnded(NodeId peer) {
        for (int dial = 0; dial < REFUSALS; dial++) {
            try (Socket socket = new Socket()) {
                Thread.sleep(dial == 0 ? 0 : BETWEEN_DIALS_MILLIS);
                socket.connect(new InetSocketAddress(peer.host(), peer.port()), DIAL_MILLIS);
                return false;
            } catch (ConnectException refused) {
                // Dial again.
            } catch (IOException | InterruptedException unknown) {
                return false;
            }
        }
        return true;
    }

    private Behavior<Command> onProbed(Probed probed) {
        probing.remove(probed.node);
        if (probed.ended) {
            peers.onEnded(probed.node);
            control.forget(probed.node);
        }
        return publish();
    }

    private Behavior<Command> publish() {
        ClusterView view = peers.view();
        if (!view.equals(published)) {
            published = view;
            node.tell(new NodeActor.ViewChanged(view));
        }
        return this;
    }
}
