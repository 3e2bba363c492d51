package io.troupe.runtime.internal.cluster;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import com.typesafe.config.Config;
import io.troupe.runtime.internal.cluster.join.Terms;
import io.troupe.runtime.internal.cluster.protocol.Candidate.Term;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.settings.Settings;
import io.troupe.runtime.internal.world.Node;
import java.util.List;

/** What the control plane's actors know of the node that they run on. It never changes. */
record LocalNode(
        NodeId id,
        Cluster cluster,
        ActorRefResolver resolver,
        Housemates housemates,
        Settings settings,
        List<Term> terms,
        boolean hasDowningProvider,
        JobSecret secret,
        Node dataPlane) {
    static final String REGISTRAR = "troupe";
    static final String INBOX = "inbox";

    static LocalNode start(ActorSystem<?> system) {
        Config config = system.settings().config();
        Settings settings = Settings.from(config);
        Cluster cluster = Cluster.get(system);
        return new LocalNode(
                Membership.idOf(cluster.selfUniqueAddress()),
                cluster,
                ActorRefResolver.get(system),
                Housemates.of(system),
                settings,
                Terms.of(config, settings),
                !config.getString("akka.cluster.downing-provider-class").isEmpty(),
                JobSecret.of(system),
                Node.start(system, settings));
    }

    Address addressOf(NodeId node) {
        Address own = cluster.selfAddress();
        return new Address(own.protocol(), own.system(), node.host(), node.port());
    }

    String inboxPathOf(NodeId node) {
        return addressOf(node) + "/system/" + REGISTRAR + "/" + INBOX;
    }

    /** All messages to a node go to this one actor, so that Artery keeps them in order. */
    ActorRef<ControlMessage> inboxOf(NodeId node) {
        return housemates.resolverOf(node).orElse(resolver).resolveActorRef(inboxPathOf(node));
    }
}
