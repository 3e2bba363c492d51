package io.troupe.runtime.internal.cluster;

import akka.actor.ActorIdentity;
import akka.actor.Identify;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.UniqueAddress;
import io.troupe.runtime.internal.node.NodeActor;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.LocalCommand;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Turns what Akka says of the cluster's members into commands for the {@link NodeActor}. */
final class ClusterListener extends AbstractBehavior<ClusterListener.Command> {
    sealed interface Command extends LocalCommand {}

    /** Asks, with Akka's own {@link Identify}, whether the node has an actor at Troupe's path. */
    record LookUp(NodeId node, String path) implements Command {}

    record ExpectExit(NodeId node) implements Command {}

    private record Identified(ActorIdentity identity) implements Command {}

    private record Subscribed(ClusterEvent.CurrentClusterState state) implements Command {}

    private record Changed(ClusterEvent.ClusterDomainEvent event) implements Command {}

    /** Comes behind the events that are already in the mailbox, so that a burst of them makes one view. */
    private record Publish() implements Command {}

    /** A world hears of a removal at once, or when it opens a moment later. */
    private static final int REMOVALS_KEPT = 4096;

    private final Cluster cluster;
    private final ActorRef<NodeActor.Command> node;
    private final Consumer<NodeId> onRemoved;
    private final ActorRef<ActorIdentity> identities;
    private final Map<NodeId, Member> members = new HashMap<>();
    private final Set<NodeId> unreachable = new HashSet<>();
    private final Set<NodeId> exiting = new HashSet<>();
    private final Map<NodeId, String> removed = new LinkedHashMap<>();
    private final Map<Object, NodeId> asked = new HashMap<>();
    private boolean publishing;

    static Behavior<Command> create(ActorRef<NodeActor.Command> node, Consumer<NodeId> onRemoved) {
        return Behaviors.setup(context -> new ClusterListener(context, node, onRemoved));
    }

    private ClusterListener(
            ActorContext<Command> context, ActorRef<NodeActor.Command> node, Consumer<NodeId> onRemoved) {
        super(context);
        this.cluster = Cluster.get(context.getSystem());
        this.node = node;
        this.onRemoved = onRemoved;
        this.identities = context.messageAdapter(ActorIdentity.class, Identified::new);
        context.messageAdapter(ClusterEvent.CurrentClusterState.class, Subscribed::new);
        // All of an actor's adapters share one ref, so the first state comes through this one too.
        cluster.subscribe(
                Adapter.toClassic(context.messageAdapter(ClusterEvent.ClusterDomainEvent.class, Changed::new)),
                ClusterEvent.MemberEvent.class,
                ClusterEvent.ReachabilityEvent.class,
                ClusterEvent.getClusterShuttingDownInstance().getClass());
    }

    /** The cluster as a control plane asks it, through the listener. */
    record ClusterWatch(boolean hasDowningProvider, Consumer<Command> listener) implements ArteryControlPlane.Liveness {
        @Override
        public void identify(NodeId node, String inboxPath) {
            listener.accept(new LookUp(node, inboxPath));
        }

        @Override
        public void expectExit(NodeId node) {
            listener.accept(new ExpectExit(node));
        }

        @Override
        public void suspect(NodeId node) {
            // The cluster watches all its members anyway.
        }
    }

    static NodeId idOf(UniqueAddress node) {
        return new NodeId(
                node.address().getHost().orElseThrow(), node.address().getPort().orElseThrow(), node.longUid());
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Subscribed.class, subscribed -> onSubscribed(subscribed.state))
                .onMessage(Changed.class, changed -> onEvent(changed.event))
                .onMessage(Publish.class, publish -> onPublish())
                .onMessage(LookUp.class, this::onLookUp)
                .onMessage(Identified.class, identified -> onIdentity(identified.identity))
                .onMessage(ExpectExit.class, expected -> onExpectExit(expected.node))
                .build();
    }

    private Behavior<Command> onSubscribed(ClusterEvent.CurrentClusterState state) {
        state.getMembers().forEach(this::onMember);
        state.getUnreachable().forEach(member -> onReachability(member, false));
        return onPublish();
    }

    private Behavior<Command> onEvent(ClusterEvent.ClusterDomainEvent event) {
        if (event instanceof ClusterEvent.ReachabilityEvent change) {
            onReachability(change.member(), change instanceof ClusterEvent.ReachableMember);
        } else if (event instanceof ClusterEvent.MemberEvent change) {
            onMember(change.member());
        } else {
            // A node that is shutting down is next told that all the others were removed, which is not so.
            node.tell(new NodeActor.Quit("this node is shutting down", new CompletableFuture<>()));
        }
        if (!publishing) {
            publishing = true;
            getContext().getSelf().tell(new Publish());
        }
        return this;
    }

    private void onMember(Member member) {
        NodeId id = idOf(member.uniqueAddress());
        MemberStatus status = member.status();
        if (status.equals(MemberStatus.exiting())) {
            remove(id, "left the cluster");
        } else if (status.equals(MemberStatus.down())) {
            remove(id, "was downed");
        } else if (status.equals(MemberStatus.removed())) {
            remove(id, "was removed from the cluster");
        } else {
            members.put(id, member);
        }
    }

    private void remove(NodeId id, String fate) {
        members.remove(id);
        unreachable.remove(id);
        exiting.remove(id);
        asked.remove(id.uid());
        onRemoved.accept(id);
        removed.putIfAbsent(id, fate);
        if (removed.size() > REMOVALS_KEPT) {
            removed.remove(removed.keySet().iterator().next());
        }
    }

    private void onReachability(Member member, boolean reachable) {
        NodeId id = idOf(member.uniqueAddress());
        if (reachable) {
            unreachable.remove(id);
        } else if (members.containsKey(id)) {
            unreachable.add(id);
            downIfExited(id);
        }
    }

    private Behavior<Command> onExpectExit(NodeId id) {
        if (!removed.containsKey(id)) {
            exiting.add(id);
            downIfExited(id);
        }
        return this;
    }

    /** Left to the split-brain resolver, it would count against the ranks that are still working. */
    private void downIfExited(NodeId id) {
        Member member = members.get(id);
        if (member != null && exiting.contains(id) && unreachable.contains(id)) {
            cluster.down(member.address());
        }
    }

    private Behavior<Command> onPublish() {
        publishing = false;
        List<NodeId> byAge = members.values().stream()
                .sorted((one, other) -> one.isOlderThan(other) ? -1 : other.isOlderThan(one) ? 1 : 0)
                .map(member -> idOf(member.uniqueAddress()))
                .toList();
        node.tell(new NodeActor.ViewChanged(new ClusterView(byAge, Set.copyOf(unreachable), Map.copyOf(removed))));
        return this;
    }

    private Behavior<Command> onLookUp(LookUp lookUp) {
        if (JobSecret.isIn(getContext().getSystem())) {
            // If a busy node were asked and were slow to answer, every member would go on to connect to the next.
            node.tell(new NodeActor.Identified(lookUp.node, true));
            return this;
        }
        asked.put(lookUp.node.uid(), lookUp.node);
        Adapter.toClassic(getContext())
                .actorSelection(lookUp.path)
                .tell(new Identify(lookUp.node.uid()), Adapter.toClassic(identities));
        return this;
    }

    private Behavior<Command> onIdentity(ActorIdentity identity) {
        NodeId id = asked.get(identity.correlationId());
        if (id != null) {
            node.tell(new NodeActor.Identified(id, identity.getActorRef().isPresent()));
        }
        return this;
    }
}
