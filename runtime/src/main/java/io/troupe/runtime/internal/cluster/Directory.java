package io.troupe.runtime.internal.cluster;

import akka.actor.ActorIdentity;
import akka.actor.ActorRefFactory;
import akka.actor.Identify;
import akka.actor.typed.ActorRef;
import akka.actor.typed.javadsl.Adapter;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage.Status;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which members run Troupe. The others get only Akka's own {@link Identify}, which any node answers, and never a
 * message that they could not decode or would log as a dead letter.
 */
final class Directory {
    private final LocalNode local;
    private final ActorRefFactory selections;
    private final ActorRef<ActorIdentity> identities;
    private final String proof;
    private final Map<NodeId, ActorRef<ControlMessage>> inboxes = new HashMap<>();
    private final Map<Object, NodeId> asked = new HashMap<>();

    Directory(LocalNode local, ActorRefFactory selections, ActorRef<ActorIdentity> identities) {
        this.local = local;
        this.selections = selections;
        this.identities = identities;
        this.proof = local.secret().proofOf(local.id());
    }

    /** Sends the standing, or instead looks for Troupe on a node that is not known to run it. */
    void send(NodeId to, String name, Standing standing, boolean answerWanted) {
        if (local.housemates().resolverOf(to).isPresent()) {
            add(to);
        }
        ActorRef<ControlMessage> inbox = inboxes.get(to);
        if (inbox != null) {
            inbox.tell(new Status(local.id(), proof, name, standing, answerWanted));
        } else {
            asked.put(to.uid(), to);
            selections
                    .actorSelection(local.inboxPathOf(to))
                    .tell(new Identify(to.uid()), Adapter.toClassic(identities));
        }
    }

    /** The node that an answer is from, unless it has been heard from since it was asked. */
    Optional<NodeId> answerer(ActorIdentity identity) {
        return Optional.ofNullable(asked.remove(identity.correlationId()));
    }

    void add(NodeId node) {
        asked.remove(node.uid());
        inboxes.computeIfAbsent(node, local::inboxOf);
    }

    void retain(Set<NodeId> members) {
        inboxes.keySet().retainAll(members);
        asked.values().retainAll(members);
    }
}
