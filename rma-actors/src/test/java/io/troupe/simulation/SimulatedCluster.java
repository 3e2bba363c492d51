package io.troupe.simulation;

import static io.troupe.simulation.Scenario.check;

import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.node.NodeActor;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlCodec;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.settings.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes of one run, each with the real actors, and the cluster between them. It loses control messages, and like a
 * split-brain resolver it removes a node that has been unreachable for long.
 */
final class SimulatedCluster {
    static final long UNREACHABLE_NANOS = TimeUnit.SECONDS.toNanos(5);
    static final long VERDICT_NANOS = TimeUnit.SECONDS.toNanos(25);

    private static final int MAX_MESSAGE_BYTES = 256 << 10;
    private static long runs;
    private static final long GOSSIP_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** {@code supervisor} is the context of the parent of the node's worlds. */
    record Host(
            SimulatedNode node,
            SimulatedLinks links,
            ActorRef<NodeActor.Command> actor,
            akka.actor.ActorContext supervisor,
            Environment environment) {}

    final EventQueue events;
    final Network network;
    final List<Host> hosts = new ArrayList<>();

    /** For each node, those that it has sent a control message to. */
    final List<BitSet> contacts = new ArrayList<>();

    long controlMessages;
    double lossChance;

    private final boolean serializes;
    private final BitSet silent = new BitSet();
    private final BitSet failingAllocations = new BitSet();
    private final Map<NodeId, String> removed = new HashMap<>();
    private final Set<NodeId> unreachable = new HashSet<>();
    private final List<NodeId> members = new ArrayList<>();
    private final List<ActorRef<?>> actors = new ArrayList<>();
    private ClusterView view = ClusterView.EMPTY;

    SimulatedCluster(EventQueue events, int nodes, int nodesPerHost, Config config, int offers, boolean resets) {
        this.events = events;
        this.network = new Network(events, resets);
        // Each node would keep a roster of its own, which for thousands of them is more than a test's heap.
        this.serializes = nodes <= 256;
        Settings settings = Settings.from(config);

        String run = "run" + runs++;
        List<Function<akka.actor.ActorContext, Host>> made = new ArrayList<>();
        List<akka.actor.ActorContext> supervisors = new ArrayList<>();
        ActorHost.inRoot(root -> {
            for (int index = 0; index < nodes; index++) {
                SimulatedNode node = new SimulatedNode(index, events);
                SimulatedLinks links =
                        new SimulatedLinks(this, node, index / nodesPerHost, new MemoryBudget(settings.memoryBudget()));
                ActorRef<WorldActor.Spawn> supervisor = root.spawn(
                        Behaviors.setup(context -> {
                            supervisors.add(Adapter.toClassic(context));
                            return WorldActor.supervisor();
                        }),
                        run + "-ranks-" + index,
                        DispatcherSelector.sameAsParent());
                Environment environment = new Environment(
                        ActorHost.SYSTEM,
                        config,
                        settings,
                        node,
                        node,
                        links,
                        new Control(node),
                        (element, bytes) -> allocate(node, element, bytes),
                        links.budget,
                        offers,
                        supervisor);
                ActorRef<NodeActor.Command> actor = root.spawn(
                        NodeActor.create(environment, events.random, nonce -> nonce),
                        run + "-node-" + index,
                        DispatcherSelector.sameAsParent());
                made.add(context -> new Host(node, links, actor, context, environment));
                actors.add(supervisor);
                actors.add(actor);
                members.add(node.id);
                contacts.add(new BitSet());
            }
        });
        IntStream.range(0, nodes).forEach(index -> hosts.add(made.get(index).apply(supervisors.get(index))));
        Collections.rotate(members, events.random.nextInt(nodes));
        gossip(network.delay());
    }

    /** The seed picks the limits. */
    static SimulatedCluster withDrawnSettings(EventQueue events, int nodes, int nodesPerHost) {
        long eagerLimit = events.upTo(8192);
        Config config = ConfigFactory.parseMap(Map.of(
                        "troupe.eager-limit",
                        eagerLimit,
                        "troupe.eager-credit",
                        1024 + eagerLimit + events.upTo(1 << 16),
                        "troupe.memory-budget",
                        events.upTo(1 << 26),
                        "troupe.algorithms.segment-size",
                        64 + events.upTo(1 << 14)))
                .withFallback(ActorHost.DEFAULTS.withOnlyPath("troupe"));
        return new SimulatedCluster(events, nodes, nodesPerHost, config, 8 + (int) events.upTo(100), true);
    }

    LoopHost loopHost(int index) {
        return new LoopHost(hosts.get(index).environment, command -> tell(index, new NodeActor.OfLoop(command)));
    }

    Host hostOf(NodeId id) {
        return hosts.get((int) id.uid());
    }

    SimulatedNode node(int index) {
        return hosts.get(index).node;
    }

    /** From anywhere. */
    void tell(int index, NodeActor.Command command) {
        node(index).execute(() -> hosts.get(index).actor.tell(command));
    }

    /** A silent node's machine is gone or paused, so not even its kernel answers. */
    boolean isSilent(SimulatedNode node) {
        return silent.get(node.index);
    }

    void setPaused(int index, boolean paused) {
        silent.set(index, paused);
        node(index).setPaused(paused);
    }

    void kill(int index, boolean silently) {
        node(index).kill();
        silent.set(index, silently);
        if (!silently) {
            endsOn(node(index)).forEach(SimulatedPipe::abort);
        }
    }

    /** Resets or silences one of the node's connections, if it has any, and returns the node at its other end. */
    Optional<SimulatedNode> breakConnection(SimulatedNode node, Network.Block block, boolean silently) {
        List<SimulatedPipe> ends = endsOn(node).filter(end -> !end.isClosed()).toList();
        if (ends.isEmpty()) {
            return Optional.empty();
        }
        SimulatedPipe end = ends.get(events.random.nextInt(ends.size()));
        events.note("  to node " + end.other().node().index);
        if (block != Network.Block.NONE) {
            network.block(node, end.other().node(), block);
        }
        if (silently) {
            end.silence();
        } else {
            end.reset();
        }
        return Optional.of(end.other().node());
    }

    private Stream<SimulatedPipe> endsOn(SimulatedNode node) {
        return network.pipes.stream()
                .flatMap(pipe -> Stream.of(pipe, pipe.other()))
                .filter(end -> end.node() == node);
    }

    void failNextAllocation(int index) {
        failingAllocations.set(index);
    }

    void stopFailingAllocations() {
        failingAllocations.clear();
    }

    private View allocate(SimulatedNode node, Element element, long bytes) {
        if (failingAllocations.get(node.index)) {
            failingAllocations.clear(node.index);
            throw new OutOfMemoryError("Java heap space");
        }
        return View.scratch(element, bytes);
    }

    void setReachable(int index, boolean reachable) {
        if (reachable ? unreachable.remove(node(index).id) : unreachable.add(node(index).id)) {
            gossip(GOSSIP_NANOS);
        }
    }

    void remove(int index) {
        NodeId id = node(index).id;
        events.note("the cluster removes node " + index);
        members.remove(id);
        unreachable.remove(id);
        removed.put(id, "was downed");
        gossip(GOSSIP_NANOS);
    }

    private void gossip(long longestNanos) {
        view = new ClusterView(List.copyOf(members), Set.copyOf(unreachable), Map.copyOf(removed));
        hosts.forEach(host ->
                events.after(events.upTo(longestNanos), () -> tell(host.node.index, new NodeActor.ViewChanged(view))));
    }

    void checkNothingHangs() {
        List<SimulatedNode> stuck = hosts.stream()
                .map(Host::node)
                .filter(node -> !node.isFinished())
                .toList();
        stuck.forEach(node -> events.note("node " + node.index + " is still in " + node.describeWait()));
        check(
                stuck.isEmpty(),
                "the nodes " + stuck.stream().map(node -> node.index).toList() + " hang");
    }

    void checkNothingIsLeft() {
        for (Host host : hosts) {
            if (!host.node().isDead()) {
                String node = "node " + host.node().index;
                check(!host.links().hasOpenWorld(), node + "'s world has not ended");
                check(host.links().budget.usedBytes() == 0, node + " has not given back its memory budget");
                check(host.node().connections.isEmpty(), node + " still polls a link");
                check(
                        host.supervisor().children().isEmpty(),
                        node + " still has the actors " + host.supervisor().children());
            }
        }
        network.pipes.stream()
                .flatMap(pipe -> Stream.of(pipe, pipe.other()))
                .forEach(end -> check(
                        end.isClosed() || end.node().isDead(), "node " + end.node().index + " left a connection open"));
        check(!events.runNext(), "some timer goes on for ever");
    }

    void stop() {
        hosts.forEach(host -> host.node.kill());
        ActorHost.runningOn(null);
        ActorHost.inRoot(root -> actors.forEach(root::stop));
    }

    private final class Control implements ControlPlane {
        private final SimulatedNode node;

        Control(SimulatedNode node) {
            this.node = node;
        }

        @Override
        public NodeId self() {
            return node.id;
        }

        @Override
        public String system() {
            return "akka://simulation";
        }

        @Override
        public boolean hasDowningProvider() {
            return true;
        }

        @Override
        public int maxMessageBytes() {
            return MAX_MESSAGE_BYTES;
        }

        @Override
        public void send(NodeId to, ControlMessage message) {
            ControlMessage sent =
                    serializes ? ControlCodec.decode(ControlCodec.encode(message), ControlMessage.class) : message;
            SimulatedNode target = hostOf(to).node;
            carry(node, target, () -> tell(target.index, new NodeActor.Received(sent)));
        }

        @Override
        public void identify(NodeId other) {
            SimulatedNode target = hostOf(other).node;
            carry(
                    node,
                    target,
                    () -> target.execute(() ->
                            carry(target, node, () -> tell(node.index, new NodeActor.Identified(other, true)))));
        }

        @Override
        public void expectExit(NodeId other) {}

        private void carry(SimulatedNode from, SimulatedNode to, Runnable arrival) {
            if (from == to) {
                arrival.run();
                return;
            }
            controlMessages++;
            contacts.get(from.index).set(to.index);
            if (!from.isDead() && !network.separates(from, to) && !events.chance(lossChance)) {
                network.deliver(from, to, arrival);
            }
        }
    }
}
