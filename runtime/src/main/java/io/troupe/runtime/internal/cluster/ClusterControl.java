package io.troupe.runtime.internal.cluster;

import akka.actor.typed.ActorRef;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.News;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Memo;
import io.troupe.runtime.internal.roster.Notice;
import java.util.List;

/** One rank's way to the others through Artery. Notices go by its actor, which resends them; packets go straight. */
final class ClusterControl implements ControlPlane, Courier.Post {
    private final long world;
    private final int ownRank;
    private final boolean givesVerdicts;
    private final NodeId ownNode;
    private final List<ActorRef<ControlMessage>> inboxes;
    private final ActorRef<WorldActor.Command> actor;

    ClusterControl(LocalNode local, Formation formation, ActorRef<WorldActor.Command> actor) {
        this.world = formation.roster().id();
        this.ownRank = formation.rank();
        this.ownNode = local.id();
        this.inboxes = formation.nodes().stream().map(local::inboxOf).toList();
        this.actor = actor;
        this.givesVerdicts = local.hasDowningProvider();
    }

    @Override
    public void send(int rank, Notice notice) {
        actor.tell(new WorldActor.Send(rank, new News.Noticed(notice)));
    }

    @Override
    public void post(int rank, Memo memo) {
        actor.tell(new WorldActor.Send(rank, new News.Posted(memo)));
    }

    @Override
    public boolean givesVerdicts() {
        return givesVerdicts;
    }

    @Override
    public void sendPacket(int rank, byte[] packet) {
        inboxes.get(rank).tell(new ControlMessage.Packet(world, ownRank, packet));
    }

    @Override
    public void worldEnded() {
        actor.tell(new WorldActor.Ended());
    }

    @Override
    public void letter(int to, long number, News news) {
        inboxes.get(to).tell(new ControlMessage.Letter(world, ownRank, to, ownNode, number, news));
    }

    @Override
    public void receipt(int to, long count) {
        inboxes.get(to).tell(new ControlMessage.Receipt(world, ownRank, count));
    }
}
