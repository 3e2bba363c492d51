package io.troupe.simulation;

import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.MemoryBudget;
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
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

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
            akka.actor.ActorContext supervisor) {}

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
                made.add(context -> new Host(node, links, actor, context));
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

    void setSilent(int index, boolean value) {
        silent.set(index, value);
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
