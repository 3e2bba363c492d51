package io.troupe.runtime.internal.cluster;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import io.troupe.runtime.internal.protocol.ControlCodec;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The control plane of a node that talks to others through Artery. */
final class ArteryControlPlane implements ControlPlane {
    static final String INBOX = "troupe";

    /** Whoever knows which nodes are alive. Any thread may call, and no method blocks. */
    interface Liveness {
        boolean hasDowningProvider();

        void identify(NodeId node, String inboxPath);

        void expectExit(NodeId node);

        /** A rank has reason to doubt that the node is still there. */
        void suspect(NodeId node);
    }

    private final Address address;
    private final ActorRefResolver resolver;
    private final NodeId self;
    private final int maxMessageBytes;
    private final Liveness liveness;
    private final Map<NodeId, ActorRef<ControlMessage>> inboxes = new ConcurrentHashMap<>();

    ArteryControlPlane(ActorSystem<?> system, NodeId self, Liveness liveness) {
        Config config = system.settings().config();
        this.address = system.address();
        this.resolver = ActorRefResolver.get(system);
        this.self = self;
        this.maxMessageBytes = (int)
                Math.min(config.getBytes("akka.remote.artery.advanced.maximum-frame-size"), ControlCodec.MAX_BYTES);
        this.liveness = liveness;
    }

    @Override
    public NodeId self() {
        return self;
    }

    @Override
    public String system() {
        return address.protocol() + "://" + address.system();
    }

    @Override
    public boolean hasDowningProvider() {
        return liveness.hasDowningProvider();
    }

    @Override
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** All messages to a node go to one actor, so that Artery keeps them in order. */
    @Override
    public void send(NodeId to, ControlMessage message) {
        if (message instanceof ControlMessage.Check) {
            liveness.suspect(to);
        }
        inboxes.computeIfAbsent(to, node -> resolver.resolveActorRef(inboxPathOf(node)))
                .tell(message);
    }

    @Override
    public void identify(NodeId node) {
        liveness.identify(node, inboxPathOf(node));
    }

    @Override
    public void expectExit(NodeId node) {
        liveness.expectExit(node);
    }

    void forget(NodeId node) {
        inboxes.remove(node);
    }

    String inboxPathOf(NodeId node) {
        return new Address(address.protocol(), address.system(), node.host(), node.port()) + "/system/" + INBOX;
    }
}
