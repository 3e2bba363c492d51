package io.troupe.runtime.internal.rank;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.failure.FailureDetector;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlCodec;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.settings.Settings;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Peer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's rank in one world: its peers, its channels, what it knows of who is alive, and its way out. It is the state
 * of the {@link WorldActor}, and lives under the progress lock except where a method says otherwise.
 */
public final class LocalRank implements Peer.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRank.class);

    /** Dropped when something throws, so that a rank whose heap is full can still say so. */
    @SuppressWarnings("unused")
    private static byte @Nullable [] reserve = new byte[256 << 10];

    /** Hears, under the lock, of a rank that may be gone without a word, and whether it is sure that no link can be made to it. */
    public interface DoubtListener {
        void onDoubt(int rank, boolean cannotConnect);
    }

    private final Environment environment;
    private final Progress progress;
    private final Roster roster;
    private final int self;
    private final WorldActor actor;
    private final WorldLinks links;
    private final PeerTable peers;
    private final ChannelTable channels = new ChannelTable();
    private final FailureDetector detector;
    private final SpanningTree tree;
    private final AnnouncementLog announcements;
    private final Confirmations confirmations = new Confirmations(peer -> tell(peer, new Notice.Ping()));
    private final UnreportedFailures unreported = new UnreportedFailures();
    private final CallLog calls = new CallLog();
    private final Departure departure;
    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
    private volatile DoubtListener doubts = (rank, cannotConnect) -> {};
    private long actorsSpawned;

    /** Any thread may make it. It begins to run at once. */
    public static LocalRank start(Environment environment, Roster roster, int rank) {
        LocalRank started = new LocalRank(environment, roster, rank);
        environment.progress().execute(() -> {
            environment
                    .supervisor()
                    .tell(new WorldActor.Spawn("world-" + Long.toHexString(roster.id()), started.actor));
            started.connectToParent();
            started.peers.tickLater();
        });
        return started;
    }

    private LocalRank(Environment environment, Roster roster, int rank) {
        this.environment = environment;
        this.progress = environment.progress();
        this.roster = roster;
        this.self = rank;
        this.actor = new WorldActor(this);
        Settings settings = environment.settings();
        ControlPlane control = environment.control();
        this.detector = new FailureDetector(
                rank, Optional.of(settings.unreachableTimeout()).filter(any -> !control.hasDowningProvider()));
        this.tree = new SpanningTree(roster.size(), detector::isAbsent);
        this.announcements = new AnnouncementLog(rank);
        this.departure = new Departure(this, tree, confirmations);
        this.links = environment
                .links()
                .open(
                        roster,
                        rank,
                        (peer, packet) -> send(peer, new ControlMessage.Packet(roster.id(), rank, packet)),
                        new LinkEvents(this));
        this.peers = new PeerTable(this, links);
    }

    // For any thread.

    public Environment environment() {
        return environment;
    }

    public Progress progress() {
        return progress;
    }

    public Roster roster() {
        return roster;
    }

    /** In the world. */
    public int rank() {
        return self;
    }

    public WorldActor actor() {
        return actor;
    }

    public Departure departure() {
        return departure;
    }

    public CallLog calls() {
        return calls;
    }

    public UnreportedFailures unreported() {
        return unreported;
    }

    /** This rank's one instance of a class from a higher layer, which is made on first use. */
    public <T> T shared(Class<T> type, Function<Environment, T> maker) {
        return type.cast(shared.computeIfAbsent(type, absent -> maker.apply(environment)));
    }

    /** For a user of the world that does not wait for a verdict. */
    public void onDoubt(DoubtListener listener) {
        doubts = listener;
    }

    /** Through the cluster, which may lose it. */
    public void send(int peer, ControlMessage message) {
        environment.control().send(roster.nodeOf(peer), message);
    }

    public void onPacket(ControlMessage.Packet packet) {
        links.onPacket(packet.from(), packet.bytes());
    }

    /** Runs a task under the lock after a delay. */
    public void after(Duration delay, Runnable task) {
        environment.clock().schedule(delay, () -> actor.post(new WorldActor.Due(task)));
    }

    // For the layers above.

    public FailureDetector detector() {
        return detector;
    }

    public List<Channel> channels() {
        return channels.all();
    }

    public @Nullable Channel channel(long context) {
        return channels.find(context);
    }

    public void spawn(String kind, RankActor<?> child) {
        actor.tell(new WorldActor.Spawn(kind + "-" + ++actorsSpawned, child));
    }

    /** Asks the node of a lost rank to make it leave the world, so that it can count as removed. */
    public void evict(int lost) {
        check(lost, roster.size() - detector.countAbsent());
    }

    /** Whatever threw is this rank's own fault, and may have left its state half changed. So it leaves the world. */
    @Override
    public void onFailure(Throwable thrown) {
        reserve = null;
        if (!departure.isLeaving()) {
            departure.leave("it threw " + thrown, true, false);
            LOG.error("Rank {} has left the {}, because Troupe threw", self, roster, thrown);
        }
    }

    // For channels, and for the departure.

    Peer peer(int rank) {
        return peers.get(rank);
    }

    PeerTable peers() {
        return peers;
    }

    boolean isGone(int rank) {
        Peer peer = peers.find(rank);
        return peer != null && peer.isGone();
    }

    Confirmations confirmations() {
        return confirmations;
    }

    ChannelTable channelTable() {
        return channels;
    }

    /** Makes a link if there is none. */
    void tell(int peer, Notice notice) {
        if (!detector.isAbsent(peer) && !departure.hasEnded()) {
            peers.get(peer).tell(notice);
        }
    }

    /** Tells every rank, this one last. */
    void announce(Announcement announcement) {
        spread(announcements.originate(announcement), self);
    }

    void onActorStopped(RankActor<?> stopped) {
        if (stopped != actor) {
            actor.tell(new WorldActor.ChildStopped());
        }
    }

    // What the links bring.

    @Override
    public void onFirstUse(Peer peer) {
        peers.onFirstUse(peer);
        if (peer.rank() != self) {
            announcements.recent().forEach(peer::tell);
            channels.all().forEach(channel -> channel.onFirstUse(peer));
            departure.onFirstUse(peer);
        }
    }

    /** Asks whether the peer's node has the world at all. */
    void check(int peer, int supporters) {
        send(peer, new ControlMessage.Check(roster.id(), self, roster.nodeOf(self), peer, supporters));
    }

    @Override
    public View allocate(long bytes) {
        return environment.allocator().allocate(Element.BYTE, bytes);
    }

    @Override
    public void onEnvelope(Envelope envelope) {
        if (envelope.peer().isGone()) {
            envelope.decline();
        } else {
            channels.onEnvelope(envelope);
        }
    }

    @Override
    public void onNotice(Peer peer, Notice notice) {
        int from = peer.rank();
        if (peer.isGone() && detector.isLost(from)) {
            // It may be cut off, and would then accuse every other rank in turn.
            return;
        }
        if (notice instanceof Notice.Announced announced) {
            spread(announced, from);
        } else if (notice instanceof Notice.Ping) {
            // What came before the ping may be waiting in an actor's mailbox.
            progress.execute(() -> peer.tell(new Notice.Pong()));
        } else if (notice instanceof Notice.Pong) {
            progress.execute(() -> confirmations.onPong(from));
        } else if (notice instanceof Notice.Departed) {
            detector.onDeparted(from);
            markGone(peer);
        } else if (notice instanceof Notice.OfChannel ofWorld && ofWorld.context() == Contexts.DEPARTURE) {
            departure.onNotice(from, ofWorld);
        } else if (notice instanceof Notice.OfChannel ofChannel) {
            channels.route(ofChannel.context(), channel -> channel.onNotice(from, ofChannel), () -> {
                if (ofChannel instanceof Notice.SubtreeClosed || ofChannel instanceof Notice.NewParent) {
                    tell(from, new Notice.AllClosed(ofChannel.context(), 0, Long.MAX_VALUE));
                }
            });
        }
    }

    @Override
    public void onLinkFailed(Peer peer, LinkFailure failure) {
        peers.close(peer);
        if (peer.rank() == self) {
            departure.leave(failure.reason(), true, false);
        } else if (!departure.isLeaving() || (detector.hasDeparted(peer.rank()) && !departure.isWorldOver())) {
            detector.onLinkFailed(peer.rank(), failure).ifPresent(this::announce);
        }
        markGone(peer);
        confirmations.forget(peer.rank());
    }

    void doubt(int rank, boolean cannotConnect) {
        if (cannotConnect || !(departure.hasBegun() || detector.isAbsent(rank) || detector.hasDeparted(rank))) {
            doubts.onDoubt(rank, cannotConnect);
        }
    }

    // What the cluster brings.

    void onView(ClusterView view) {
        for (int rank = 0; rank < roster.size(); rank++) {
            String fate = view.removed().get(roster.nodeOf(rank));
            links.setReachable(rank, view.reaches(roster.nodeOf(rank)));
            if (fate != null && rank != self) {
                onRemoved(rank, "its node " + fate);
            } else if (view.reaches(roster.nodeOf(rank))) {
                detector.onReachable(rank);
            } else if (rank != self) {
                detector.onUnreachable(rank, environment.clock().nanos())
                        .ifPresent(delay -> after(delay, this::onTime));
            }
        }
    }

    private void onTime() {
        detector.onTime(environment.clock().nanos()).forEach(this::announce);
    }

    void onRemoved(int rank, String reason) {
        Peer peer = peers.get(rank);
        peer.readRemains();
        detector.onRemoved(rank, reason).ifPresent(this::announce);
        if (!detector.isLost(rank)) {
            onLinkFailed(peer, new LinkFailure(false, reason));
        }
    }

    /** Of two groups that have lost each other, the larger stays, or else the one whose lower rank is asking. */
    void onCheck(ControlMessage.Check check) {
        int from = check.from();
        int margin = check.supporters() - (roster.size() - detector.countAbsent());
        boolean outvoted = margin > 0 || (margin == 0 && from < self);
        if (check.supporters() > 0 && !detector.isRemoved(from) && (outvoted || !detector.isLost(from))) {
            departure.leave("rank " + from + " counts it as lost", true, false);
        }
    }

    // Announcements.

    private void spread(Notice.Announced announced, int from) {
        if (departure.hasEnded() || !detector.believes(announced.announcement()) || !announcements.add(announced)) {
            return;
        }
        byte[] encoded = ControlCodec.encode(announced);
        for (Peer peer : peers.connected()) {
            if (peer.rank() != from) {
                peer.tell(announced, encoded);
            }
        }
        Announcement news = announced.announcement();
        if (news instanceof Announcement.Lost lost) {
            onLost(lost);
        } else if (news instanceof Announcement.Exited exited) {
            onExited(exited);
        } else if (news instanceof Announcement.OfChannel ofChannel
                && ofChannel.members().get(self)) {
            channels.onAnnouncement(ofChannel);
        }
        departure.onAnnouncement();
    }

    private void onLost(Announcement.Lost lost) {
        if (lost.rank() == self) {
            String verdict = lost.cannotConnect() ? " cannot reach it (" : " counts it as lost (";
            departure.leave("rank " + lost.witness() + verdict + lost.reason() + ")", true, false);
            return;
        }
        if (lost.witness() != lost.rank()) {
            doubt(lost.rank(), lost.cannotConnect() && lost.witness() == self);
        }
        Peer peer = peers.get(lost.rank());
        detector.accept(lost);
        peer.readRemains();
        // It may still run, and would take the end of its link for a death. So the news spreads first.
        links.forget(lost.rank());
        if (lost.removed() || peer.linkKind() == null) {
            after(Departure.LAST_WORDS, () -> peers.close(peer));
        }
        markGone(peer);
        onAbsent(peer);
    }

    private void onExited(Announcement.Exited exited) {
        if (exited.rank() == self) {
            departure.leave("it has departed", false, false);
            return;
        }
        Peer peer = peers.get(exited.rank());
        detector.accept(exited);
        if (exited.nodeEnds()) {
            environment.control().expectExit(roster.nodeOf(exited.rank()));
        }
        // With a link, its last messages may be on their way, and its own word or the link's end follows them.
        if (peer.linkKind() == null && !exited.linked().get(self)) {
            peers.close(peer);
            markGone(peer);
        } else {
            peer.connect();
        }
        onAbsent(peer);
    }

    /** The peer sends and receives no more messages. */
    private void markGone(Peer peer) {
        if (!peer.isGone() && !departure.isLeaving()) {
            peer.markGone();
            channels.all().forEach(channel -> channel.onPeerGone(peer.rank()));
        }
    }

    private void onAbsent(Peer peer) {
        confirmations.forget(peer.rank());
        connectToParent();
        channels.all().forEach(Channel::onPeerAbsent);
    }

    /** These links join all the ranks, so that an announcement reaches each, and a death is seen by some. */
    private void connectToParent() {
        int parent = tree.parentOf(self);
        if (parent != SpanningTree.NONE && !departure.isLeaving()) {
            peers.get(parent).connect();
        }
    }
}
