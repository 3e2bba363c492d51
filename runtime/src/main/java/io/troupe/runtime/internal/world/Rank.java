package io.troupe.runtime.internal.world;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Router;
import io.troupe.runtime.internal.connect.LinkListener;
import io.troupe.runtime.internal.connect.Switchboard;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.roster.Roster;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.FlowLimits;
import io.troupe.runtime.internal.wire.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A rank's peers and its way out of the world: who is linked, who is gone, and goodbyes. Under the progress lock. */
final class Rank implements Peer.Listener, Router.Services {
    private static final Logger LOG = LoggerFactory.getLogger(Rank.class);

    private final Node node;
    private final Progress progress;
    private final Roster roster;
    private final ControlPlane control;
    private final Runnable onDeparted;
    private final Runnable onEnded;
    private final List<Peer> peers;
    private final Peer self;
    private final Router router;
    private final Switchboard switchboard;

    /** On whose word each peer was lost, if on a rank's. */
    private final Map<Peer, Peer> witnesses = new HashMap<>();

    private @Nullable Notice goodbye;
    private boolean aborted;
    private boolean departed;
    private boolean ended;

    Rank(
            Node node,
            Progress progress,
            Roster roster,
            int rank,
            ControlPlane control,
            Runnable onDeparted,
            Runnable onEnded) {
        this.node = node;
        this.progress = progress;
        this.roster = roster;
        this.control = control;
        this.onDeparted = onDeparted;
        this.onEnded = onEnded;
        FlowLimits limits =
                new FlowLimits(node.settings().eagerLimit(), node.settings().eagerCredit());
        this.peers = IntStream.range(0, roster.members().size())
                .mapToObj(peer -> new Peer(peer, roster.members().get(peer).address(), limits, this))
                .toList();
        this.self = peers.get(rank);
        this.router = new Router(progress, rank, this);
        this.switchboard = node.connector().open(roster, rank, control, new Links());
    }

    /** Brings the connector's news under the lock. */
    private final class Links implements LinkListener {
        @Override
        public void linked(int peer, Link link) {
            progress.execute(() -> onLinked(peer(peer), link));
        }

        @Override
        public void failed(int peer, String reason) {
            progress.execute(() -> linkBroke(peer(peer), reason));
        }

        @Override
        public void wake() {
            progress.execute(() -> {});
        }
    }

    Router router() {
        return router;
    }

    List<Peer> peers() {
        return peers;
    }

    Switchboard switchboard() {
        return switchboard;
    }

    @Override
    public Peer peer(int worldRank) {
        return peers.get(worldRank);
    }

    @Override
    public void needsLink(Peer peer) {
        switchboard.connect(peer.rank());
    }

    private void onLinked(Peer peer, Link link) {
        boolean goodbyeWentByCluster = goodbye != null && !peer.usesLink();
        if (!peer.attach(link)) {
            return;
        }
        LOG.debug("Rank {} of {} reaches rank {} by {}", self.rank(), roster, peer.rank(), link.kind());
        try {
            progress.pollSet().add(peer);
        } catch (IOException e) {
            linkBroke(peer, "its link broke (" + e + ")");
        }
        if (goodbyeWentByCluster && goodbye != null) {
            // Otherwise the link's end could overtake it, and look like a death.
            peer.tell(goodbye);
        }
    }

    @Override
    public void tell(Peer peer, Notice notice) {
        if (ended || peer.state() == Peer.State.LOST) {
            return;
        }
        if (peer.isGone() && !notice.equals(goodbye)) {
            return;
        }
        if (peer.usesLink()) {
            peer.tell(notice);
        } else if (peer == self) {
            progress.execute(() -> onNotice(self, notice));
        } else {
            control.send(peer.rank(), notice);
        }
    }

    @Override
    public void after(Duration delay, Runnable task) {
        node.system()
                .scheduler()
                .scheduleOnce(delay, () -> progress.execute(task), node.system().executionContext());
    }

    @Override
    public void onEnvelope(Envelope envelope) {
        router.onEnvelope(envelope);
    }

    @Override
    public void onNotice(Peer from, Notice notice) {
        if (ended || from.state() == Peer.State.LOST) {
            return;
        }
        switch (notice.kind()) {
            case DEPARTED -> markGone(from, Peer.State.DEPARTED, "it departed");
            case LOST -> onLoss(from, notice);
            default -> router.onNotice(from, notice);
        }
    }

    private void onLoss(Peer from, Notice notice) {
        Peer lost = peer(Math.floorMod(notice.number(), peers.size()));
        if (lost == from) {
            markGone(from, Peer.State.LOST, notice.text());
        } else if (lost == self) {
            onAccused(from, notice);
        } else {
            progress.execute(() -> onHearsay(from, lost, notice.text()));
        }
    }

    private void onHearsay(Peer witness, Peer lost, String reason) {
        // The two ends of a broken link accuse each other. The first to be heard is believed.
        if (witnesses.get(witness) != lost) {
            witnesses.putIfAbsent(lost, witness);
            acceptLoss(lost, reason);
        }
    }

    /** Calls rely on every rank hearing of a loss, so a rank that is lost to one makes itself lost to all. */
    private void onAccused(Peer by, Notice loss) {
        String reason = "it counts this rank as lost (" + loss.text() + ")";
        markGone(by, Peer.State.LOST, reason);
        if (goodbye == null) {
            progress.execute(
                    () -> peers.stream().filter(peer -> peer != self).forEach(peer -> partFrom(peer, loss, reason)));
        }
    }

    /** Loses a peer on this rank's own evidence, and tells every rank. */
    void accuse(Peer peer, String reason) {
        if (peer == self) {
            abort(reason);
            return;
        }
        if (!peer.isGone() && goodbye == null) {
            Notice loss = lossOf(peer, reason + ", as rank " + self.rank() + " saw");
            peers.stream().filter(other -> other != self && other != peer).forEach(other -> tell(other, loss));
            tellLast(peer, loss);
        }
        drop(peer, reason);
    }

    /** Loses a peer on the word of the cluster or of another rank. Not from within a poll, since it reads the link. */
    void acceptLoss(Peer peer, String reason) {
        partFrom(peer, lossOf(peer, reason), reason);
    }

    private void partFrom(Peer peer, Notice loss, String reason) {
        if (!peer.isGone()) {
            peer.readRemains();
        }
        if (!peer.isGone() && !ended) {
            tellLast(peer, loss);
        }
        drop(peer, reason);
    }

    /**
     * For a peer that may still run. On the link, so that it does not take the link's end for this rank's death; and
     * through the cluster, so that it does not wait for this rank if the link is missing or at fault.
     */
    private void tellLast(Peer peer, Notice loss) {
        if (peer.usesLink()) {
            peer.tell(loss);
            peer.push();
        }
        control.send(peer.rank(), loss);
    }

    private void drop(Peer peer, String reason) {
        markGone(peer, Peer.State.LOST, reason);
        closeLink(peer);
        checkEnd();
    }

    private static Notice lossOf(Peer peer, String reason) {
        return new Notice(Notice.Kind.LOST, 0, peer.rank(), reason);
    }

    @Override
    public void linkBroke(Peer peer, String reason) {
        if (peer == self) {
            closeLink(self);
        }
        accuse(peer, reason);
    }

    private void markGone(Peer peer, Peer.State state, String reason) {
        if (!peer.isGone()) {
            peer.markGone(state, reason);
            if (state == Peer.State.LOST || peer.linkKind() == null) {
                boolean goodbyeWasQueued = goodbye != null && peer.usesLink();
                switchboard.forget(peer.rank());
                closeLink(peer);
                if (goodbyeWasQueued && goodbye != null) {
                    tell(peer, goodbye);
                }
            }
            router.onPeerGone(peer);
            checkEnd();
        }
    }

    private void closeLink(Peer peer) {
        progress.pollSet().remove(peer);
        peer.closeLink();
    }

    void abort(String reason) {
        if (aborted || ended) {
            return;
        }
        aborted = true;
        boolean idle = router.channels().stream()
                .allMatch(channel -> channel.operations().isEmpty());
        if (idle) {
            // Peers may still be in calls that this rank has finished, and those can end well.
            router.closeAll();
        }
        sayGoodbye(idle ? departure() : lossOf(self, reason));
        router.abort(Failure.of(Reason.CLOSED, "this rank has left the world: " + reason));
        router.depart();
        checkEnd();
    }

    /** Ends at once, with no more chance to send. */
    void halt(String reason) {
        abort(reason);
        peers.forEach(Peer::push);
        peers.forEach(this::closeLink);
        checkEnd();
    }

    @Override
    public void allFinished() {
        sayGoodbye(departure());
        checkEnd();
    }

    private static Notice departure() {
        return new Notice(Notice.Kind.DEPARTED, 0, 0, "");
    }

    private void sayGoodbye(Notice notice) {
        if (goodbye == null) {
            goodbye = notice;
            for (Peer peer : peers) {
                peer.reportDrained();
                if (peer != self) {
                    tell(peer, notice);
                }
            }
        }
    }

    @Override
    public void drained(Peer peer) {
        checkEnd();
    }

    private void checkEnd() {
        if (goodbye == null || ended || !peers.stream().allMatch(peer -> peer == self || peer.isDrained())) {
            return;
        }
        if (!departed) {
            departed = true;
            onDeparted.run();
        }
        if (aborted || peers.stream().allMatch(peer -> peer == self || peer.isGone())) {
            ended = true;
            peers.forEach(this::closeLink);
            switchboard.close();
            control.worldEnded();
            onEnded.run();
        }
    }
}
