package io.troupe.runtime.internal.cluster;

import akka.Done;
import akka.actor.Address;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import akka.serialization.Serialization;
import akka.serialization.SerializationExtension;
import akka.serialization.Serializer;
import akka.serialization.Serializers;
import com.typesafe.config.Config;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.connect.Connector;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.link.LinkProvider;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.node.NodeActor;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.ProgressConfigurator;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.settings.Settings;
import io.troupe.runtime.internal.wire.FlowLimits;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Troupe on one ActorSystem: it starts the node's actors on the real clock, links and cluster. Any thread may call. */
public final class Node {
    static final DispatcherSelector CONTROL_DISPATCHER = DispatcherSelector.fromConfig("troupe.control-dispatcher");

    private static final DispatcherSelector PROGRESS_DISPATCHER =
            DispatcherSelector.fromConfig("troupe.progress-dispatcher");

    private final ActorSystem<?> system;
    private final NodeId self;
    private final CompletableFuture<ActorRef<PeerMonitor.Command>> peerMonitor = new CompletableFuture<>();
    private final CompletableFuture<ActorRef<NodeActor.Command>> actor = new CompletableFuture<>();
    private final CompletableFuture<LoopHost> loopHost = new CompletableFuture<>();
    private final Set<NodeActor.Join> pending = ConcurrentHashMap.newKeySet();

    private volatile boolean terminated;

    private Node(ActorSystem<?> system, NodeId self) {
        this.system = system;
        this.self = self;
    }

    /**
     * Checks the settings, and opens the port for links. A system may start only one.
     *
     * @throws IllegalStateException if the system is not a cluster node
     */
    public static Node start(ActorSystem<?> system) {
        if (!system.classicSystem().settings().HasCluster()) {
            throw new IllegalStateException("Troupe needs a cluster node, with akka.actor.provider = cluster");
        }
        Node node = new Node(system, ClusterListener.idOf(Cluster.get(system).selfUniqueAddress()));
        boolean downs = !system.settings()
                .config()
                .getString("akka.cluster.downing-provider-class")
                .isEmpty();
        CompletableFuture<ActorRef<ClusterListener.Command>> listener = new CompletableFuture<>();
        ArteryControlPlane control = new ArteryControlPlane(
                system,
                node.self,
                new ClusterListener.ClusterWatch(
                        downs, command -> listener.join().tell(command)));
        ActorRef<NodeActor.Command> actor = node.startActors(control);
        listener.complete(system.systemActorOf(
                ClusterListener.create(actor, control::forget), "troupe-cluster", CONTROL_DISPATCHER));
        node.openInbox();
        // The host's own requests have finished by this phase, and remoting still works.
        CoordinatedShutdown.get(system).addTask(CoordinatedShutdown.PhaseServiceStop(), "troupe", node::quit);
        return node;
    }

    /**
     * A node with Artery and no cluster, whose joins must name their registrar. A cluster's members could never form a
     * world with those of another; this node can with any like it.
     */
    public static Node startStandalone(ActorSystem<?> system) {
        Address address = system.address();
        Node node = new Node(
                system,
                new NodeId(
                        address.getHost().orElseThrow(),
                        address.getPort().orElseThrow(),
                        new SecureRandom().nextLong()));
        ArteryControlPlane control = new ArteryControlPlane(
                system,
                node.self,
                new PeerMonitor.PeerWatch(command -> node.peerMonitor.join().tell(command)));
        ActorRef<NodeActor.Command> actor = node.startActors(control);
        node.peerMonitor.complete(
                system.systemActorOf(PeerMonitor.create(actor, control), "troupe-peers", CONTROL_DISPATCHER));
        node.openInbox();
        return node;
    }

    /** A node that can form only worlds of one. With nobody to talk to it needs no cluster, so it starts quickly. */
    public static Node startSole(ActorSystem<?> system) {
        Node node = new Node(system, SoleControlPlane.SELF);
        node.startActors(new SoleControlPlane(
                        system.address().toString(),
                        message -> node.actor.join().tell(new NodeActor.Received(message))))
                .tell(new NodeActor.ViewChanged(new ClusterView(List.of(SoleControlPlane.SELF), Set.of(), Map.of())));
        return node;
    }

    private ActorRef<NodeActor.Command> startActors(ControlPlane control) {
        Config config = system.settings().config();
        Settings settings = Settings.from(config);
        MemoryBudget budget = new MemoryBudget(settings.memoryBudget());
        LinkProvider links = Connector.start(system, budget);
        Progress progress = ProgressConfigurator.progressOf(system.classicSystem());
        ActorRef<WorldActor.Spawn> supervisor =
                system.systemActorOf(WorldActor.supervisor(), "troupe-ranks", PROGRESS_DISPATCHER);
        Environment environment = new Environment(
                system,
                config,
                settings,
                new SchedulerClock(system),
                progress,
                links,
                control,
                View::scratch,
                budget,
                FlowLimits.MAX_OFFERS,
                supervisor);
        actor.complete(system.systemActorOf(
                NodeActor.create(environment, new SecureRandom(), JobSecret.of(system)::worldSecret),
                "troupe-node",
                CONTROL_DISPATCHER));
        loopHost.complete(NodeActor.loopHost(environment, actor.join()));
        system.classicSystem().registerOnTermination((Runnable) () -> {
            links.close();
            failPending();
        });
        return actor.join();
    }

    private void openInbox() {
        ActorRef<NodeActor.Command> node = actor.join();
        system.systemActorOf(
                Behaviors.<ControlMessage>receiveMessage(message -> {
                    node.tell(new NodeActor.Received(message));
                    return Behaviors.same();
                }),
                ArteryControlPlane.INBOX,
                CONTROL_DISPATCHER);
    }

    public LoopHost loopHost() {
        return loopHost.join();
    }

    public NodeId id() {
        return self;
    }

    /** The result completes on the control dispatcher, so what depends on it must not block. Cancelling it withdraws the join. */
    public CompletableFuture<JoinedWorld> join(JoinRequest request) {
        NodeActor.Join join = new NodeActor.Join(request, new CompletableFuture<>());
        pending.add(join);
        var unused = join.result().whenComplete((world, failure) -> {
            pending.remove(join);
            if (world != null && peerMonitor.isDone()) {
                peerMonitor.join().tell(new PeerMonitor.Watch(world.rank()));
            }
        });
        actor.join().tell(join);
        if (!self.equals(SoleControlPlane.SELF)) {
            system.dispatchers().lookup(CONTROL_DISPATCHER).execute(() -> requireSerialization(join));
        }

        if (terminated) {
            failPending();
        }
        return join.result();
    }

    /** Artery tells no sender that it could not serialize a message, so the join would only time out. */
    private void requireSerialization(NodeActor.Join join) {
        try {
            Serialization serialization = SerializationExtension.get(system);
            ControlMessage sample = new ControlMessage.NameQuery(join.request().name(), self);
            Serializer serializer = serialization.findSerializerFor(sample);
            serialization
                    .deserialize(
                            serializer.toBinary(sample),
                            serializer.identifier(),
                            Serializers.manifestFor(serializer, sample))
                    .get();
        } catch (Exception | LinkageError failure) {
            join.result()
                    .completeExceptionally(join.request()
                            .failure(
                                    Reason.OTHER,
                                    "this node cannot serialize Troupe's control messages; look for another binding of them under akka.actor.serialization-bindings,"
                                            + " or a reference.conf that a fat jar has dropped (" + failure + ")",
                                    failure));
        }
    }

    private CompletionStage<Done> quit() {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        actor.join().tell(new NodeActor.Quit("this node is shutting down", ended));
        return ended.thenApply(all -> Done.done());
    }

    private void failPending() {
        terminated = true;
        pending.forEach(join -> join.result()
                .completeExceptionally(
                        join.request().failure(Reason.CLOSED, "this node's ActorSystem has terminated")));
    }
}
