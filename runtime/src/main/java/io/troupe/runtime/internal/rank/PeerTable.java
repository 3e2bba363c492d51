package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.wire.FlowLimits;
import io.troupe.runtime.internal.wire.Multicast;
import io.troupe.runtime.internal.wire.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A rank's peers and their links. A peer takes no memory until it is first needed. Under the progress lock. */
final class PeerTable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerTable.class);

    /** How often a peer whose link is still being made is asked whether it has the world at all. */
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final LocalRank owner;
    private final Environment environment;
    private final int self;
    private final Progress progress;
    private final WorldLinks links;
    private final @Nullable Peer[] peers;
    private final List<Peer> connected = new ArrayList<>();
    private long resumptions;
    private int multicasts;

    PeerTable(LocalRank owner, WorldLinks links) {
        this.owner = owner;
        this.environment = owner.environment();
        this.self = owner.rank();
        this.progress = owner.progress();
        this.links = links;
        this.peers = new Peer[owner.roster().size()];
    }

    Peer get(int rank) {
        Peer peer = peers[rank];
        if (peer == null) {
            boolean acrossNetwork = owner.roster().endpointOf(rank).hostId()
                    != owner.roster().endpointOf(self).hostId();
            FlowLimits limits =
                    FlowLimits.of(environment.settings(), environment.maxOffers(), peers.length - 1, acrossNetwork);
            peer = new Peer(rank, limits, environment.budget(), owner);
            peers[rank] = peer;
        }
        return peer;
    }

    Multicast multicast() {
        return new Multicast(multicasts++);
    }

    /** Null if it has never been needed. */
    @Nullable
    Peer find(int rank) {
        return peers[rank];
    }

    /** The other ranks that have a link, or one being made, in the order of their first use. */
    List<Peer> connected() {
        return List.copyOf(connected);
    }

    /** From all the other ranks, including those that have gone. */
    long receivedBytes() {
        return Stream.of(peers)
                .filter(peer -> peer != null && peer.rank() != self)
                .mapToLong(Peer::receivedBytes)
                .sum();
    }

    /** How often a link has gone on over a new connection. */
    long resumptions() {
        return resumptions;
    }

    void onFirstUse(Peer peer) {
        if (peer.rank() != self) {
            connected.add(peer);
            checkLater(peer);
        }
        if (peer.linkKind() == null) {
            links.connect(peer.rank());
        }
    }

    private void checkLater(Peer peer) {
        owner.after(CHECK_INTERVAL, () -> {
            if (peer.isConnected()
                    && peer.linkKind() == null
                    && !owner.detector().isLost(peer.rank())) {
                owner.check(peer.rank(), 0);
                checkLater(peer);
            }
        });
    }

    void attach(int rank, Link link) {
        if (owner.departure().hasEnded()) {
            link.close();
        } else if (get(rank).attach(link)) {
            LOG.debug("Rank {} of {} reaches rank {} by {}", self, owner.roster(), rank, link.kind());
            startPolling(get(rank));
        }
    }

    void resume(int rank, Connection connection) {
        Peer peer = get(rank);
        if (peer.resume(connection)) {
            resumptions++;
            progress.remove(peer);
            startPolling(peer);
        }
    }

    private void startPolling(Peer peer) {
        try {
            progress.add(peer);
        } catch (IOException e) {
            owner.onLinkFailed(peer, LinkFailure.of(e));
        }
    }

    /** Keeps the links' connections alive until the world ends. */
    void tickLater() {
        owner.after(environment.settings().silenceTimeout().dividedBy(ConnectionMonitor.TICKS_OF_SILENCE), () -> {
            if (!owner.departure().hasEnded()) {
                connected().forEach(Peer::onTick);
                tickLater();
            }
        });
    }

    /** What is still queued is sent if the link takes it at once. */
    void close(Peer peer) {
        peer.push();
        progress.remove(peer);
        peer.close();
        connected.remove(peer);
        links.onClosed(peer.rank());
    }

    void closeAll() {
        connected().forEach(this::close);
        close(get(self));
        links.close();
    }
}
