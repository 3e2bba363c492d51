package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.connect.HandshakeMessage.Offer;
import io.troupe.runtime.internal.connect.HandshakeMessage.Refusal;
import io.troupe.runtime.internal.connect.LinkSettings.Choice;
import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.ConnectionMonitor.Health;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.link.Token;
import io.troupe.runtime.internal.link.shm.SelfLink;
import io.troupe.runtime.internal.link.shm.ShmLink;
import io.troupe.runtime.internal.link.stream.StreamLink;
import io.troupe.runtime.internal.protocol.Endpoint;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings about one link to one peer, and then a new connection for it whenever one breaks. On the connector's thread.
 *
 * <p>A route has at most one handshake. An incoming connection that proves the secret displaces the route's own dial,
 * except at the lower rank once that has sent its proof; so of two dials that cross, both ends keep the same one. A route
 * that turns to Artery admits no connection afterwards, and its first packet turns the peer too.
 */
final class Route {
    private static final Logger LOG = LoggerFactory.getLogger(Route.class);

    private final ConnectorContext context;
    private final Routes world;
    private final int peer;
    private final Choice choice;

    /** How many have been handed over, the link's first included. */
    private int connections;

    private boolean sharesMemory;

    /** Whether this rank needs a connection, and does not only answer the peer. */
    private boolean wanted;

    private @Nullable Dialling dialling;
    private @Nullable PortWatch watch;
    private String trouble = "";
    private long troubleSinceNanos;

    /** How many connections in a row were made and then carried nothing. */
    private int useless;

    /** Null while the route takes connections, and then what a dialler is told. */
    private @Nullable Refusal settled;

    Route(ConnectorContext context, Routes world, int peer) {
        this.context = context;
        this.world = world;
        this.peer = peer;
        this.choice = context.settings.link();
    }

    void connect() {
        if (wanted || hasLink() || !isOpen()) {
            return;
        }
        if (peer == world.rank) {
            handOver(() -> new SelfLink(context.settings.ring()));
        } else if (choice == Choice.ARTERY) {
            useArtery();
        } else if (choice == Choice.SHM && !mayShareMemory()) {
            cannotConnect(
                    "troupe.link is shm, but it is not on this host under the same user and troupe.shm.directory");
        } else {
            seek();
        }
    }

    /** What the link says of its connection. */
    private void onHealth(ConnectionMonitor.Report report) {
        if (report.connection() != connections) {
            return;
        }
        if (report.health() == Health.ALIVE) {
            abandon();

        } else if (isOpen() && !wanted) {
            replaceConnection(report);
        }
    }

    private void replaceConnection(ConnectionMonitor.Report report) {
        world.listener.interrupted(peer, false);
        trouble = report.reason();
        useless = report.useless() ? useless + 1 : 0;
        if (useless <= 1) {
            troubleSinceNanos = System.nanoTime();
        } else if (System.nanoTime() - troubleSinceNanos > patience().toNanos() && !world.isUnreachable(peer)) {
            giveUp("each one is made, and then carries nothing");
            return;
        }
        watch = new PortWatch(context, world.roster.members().get(peer), () -> {
            world.listener.interrupted(peer, true);
            lose("its connection closed");
        });
        seek();
    }

    /** The time that the cluster could not reach the peer is not held against its port. */
    void onReachable() {
        if (wanted && hasLink()) {
            startDeadline();
        }
    }

    /** A packet has come through Artery, so the peer has settled on that. */
    void onPacket() {
        if (isOpen() && mayUseArtery()) {
            if (hasLink()) {
                LOG.warn("Using the slower artery link for {}: rank {} can no longer connect to this one", this, peer);
            }
            useArtery();
        }
    }

    /** Makes a connection that has proved the secret this route's handshake, or says why not. */
    Optional<Refusal> admit(IncomingHandshake answer) {
        if (!isOpen()) {
            return Optional.of(settled == null ? Refusal.UNKNOWN_WORLD : settled);
        }
        if (dialling().hasSentProof() && world.rank < peer) {
            return Optional.of(Refusal.CROSSED);
        }
        dialling().replace(answer);
        return Optional.empty();
    }

    void dialRefused(Refusal refusal) {
        switch (refusal) {
            case CROSSED -> onInterrupted(refusal.reason);
            case UNKNOWN_WORLD, CLOSED -> {
                if (hasLink() || refusal == Refusal.CLOSED) {
                    lose("its connection closed");
                } else {
                    onInterrupted(refusal.reason);
                }
            }
            case CANNOT_CONNECT -> cannotConnect("the connection could not be made: " + refusal.reason);
            case ON_ARTERY -> giveUp(refusal.reason);
            case WRONG_VERSION, WRONG_SECRET, NOT_SHARED -> dialFailed(refusal.reason);
        }
    }

    /** A handshake went wrong in a way that may pass. */
    void onInterrupted(String problem) {
        if (wanted) {
            dialling().dialLater(problem);
        } else {
            abandon();
        }
    }

    /** A dial went wrong in a way that will not pass, unless the same dial has worked before. */
    void dialFailed(String problem) {
        if (hasLink()) {
            onInterrupted(problem);
        } else {
            giveUp(problem);
        }
    }

    /** A handshake has ended well. */
    void connected(Pipe pipe, Optional<ShmLink.Pair> memory) {
        if (!hasLink()) {
            sharesMemory = memory.isPresent();
            if (!sharesMemory) {
                world.memory.onGone(peer);
            }
        } else if (wanted) {
            LOG.warn(
                    "The connection of {} {}, and was replaced after {} ms",
                    this,
                    trouble,
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - troubleSinceNanos));
        } else {
            LOG.warn("The connection of {} was replaced by rank {}", this, peer);
        }
        handOver(
                pipe,
                () -> memory.<Link>map(pair -> new ShmLink(pair, pipe.socket(), this::report))
                        .orElseGet(() -> streamOn(pipe)));
    }

    /** A lost peer may still run, and would blame this rank for a link that was not mended. */
    void forget() {
        if (!hasLink()) {
            abandon();
        }
    }

    void onClosed() {
        if (hasLink() && settled == null) {
            settle(Refusal.CLOSED);
        } else {
            abandon();
        }
    }

    /** Ends the handshake and the timers. */
    void abandon() {
        wanted = false;
        if (dialling != null) {
            dialling.stop();
            dialling = null;
        }
        if (watch != null) {
            watch.stop();
            watch = null;
        }
    }

    void failLocally(Throwable cause) {
        settle(Refusal.CLOSED);
        world.listener.failedLocally(cause);
    }

    boolean hasLink() {
        return connections > 0;
    }

    Endpoint endpoint() {
        return world.roster.endpointOf(peer);
    }

    private boolean mayShareMemory() {
        return choice != Choice.TCP && endpoint().hostId() == context.endpoint.hostId();
    }

    /** Shared memory, if the link has that or may yet. */
    Offer offer() throws ProtocolException {
        Token mark = hasLink() && !sharesMemory ? Token.NONE : world.memory.markFor(peer);
        if (choice == Choice.SHM && !world.memory.problem().isEmpty()) {
            throw new ProtocolException(world.memory.problem());
        }
        return new Offer(mark);
    }

    /** Checks an offer against the link that exists, or else maps the memory that it names. */
    Optional<ShmLink.Pair> take(Offer offer) throws IOException {
        boolean offersMemory = !offer.mark().equals(Token.NONE);
        if (hasLink() && offersMemory != sharesMemory) {
            throw new ProtocolException("it chose a link that was not offered");
        }
        return offersMemory && !hasLink() ? Optional.of(world.memory.pairWith(peer, offer.mark())) : Optional.empty();
    }

    Hello hello(Token nonce) {
        return new Hello(world.roster.id(), world.rank, peer, nonce);
    }

    Token prove(Prover.Role role, Hello hello, Challenge challenge) {
        return context.prover().prove(world.roster.secret(), role, hello, challenge);
    }

    @Override
    public String toString() {
        return "ranks " + world.rank + " and " + peer + " of " + world.roster;
    }

    private boolean isOpen() {
        return settled == null && !world.isClosed();
    }

    /** The frames in shared memory cannot move. */
    private boolean mayUseArtery() {
        return (choice == Choice.AUTO || choice == Choice.ARTERY) && !sharesMemory;
    }

    private Dialling dialling() {
        if (dialling == null) {
            dialling = new Dialling(context, this, useless);
        }
        return dialling;
    }

    private void seek() {
        wanted = true;
        startDeadline();
        if (dialling().isIdle() && useless > 1) {
            dialling().dialLater("it does not answer");
        } else if (dialling().isIdle()) {
            dialling().dial();
        }
    }

    /** Artery is slow but harmless, so a link moves there as soon as the peer, too, has found the silence and had its try. */
    private Duration patience() {
        return hasLink() && mayUseArtery()
                ? context.settings.silenceTimeout().multipliedBy(3).dividedBy(2)
                : context.settings.connectTimeout();
    }

    private void startDeadline() {
        Duration limit = patience();
        dialling().giveUpAfter(limit, problem -> {
            if (hasLink() && world.isUnreachable(peer)) {
                // It may only be paused, and the cluster will say if it is not.
                startDeadline();
            } else {
                giveUp(problem + " (gave up after " + limit.toMillis() + " ms"
                        + (limit.equals(context.settings.connectTimeout()) ? ", troupe.connect-timeout)" : ")"));
            }
        });
    }

    private void giveUp(String problem) {
        String reason = "the connection to " + endpoint().host() + ":"
                + endpoint().port() + " could not be made" + (hasLink() ? " again: " : ": ") + problem;
        if (mayUseArtery()) {
            LOG.warn("Using the slower artery link for {}: {}", this, reason);
            useArtery();
        } else {
            cannotConnect(reason);
        }
    }

    private void useArtery() {
        settle(Refusal.ON_ARTERY);
        PacketChannel packets = world.openPackets(peer);
        handOver(packets, () -> streamOn(packets));
    }

    private Link streamOn(Connection first) {
        int chunkBytes = StreamLink.chunkAmong(world.roster.size() - 1, context.settings.tcpChunkBytes());
        return new StreamLink(first, chunkBytes, context.streams, this::report);
    }

    /** From the link, on any thread. */
    private void report(ConnectionMonitor.Report report) {
        context.loop.submit(() -> onHealth(report));
    }

    private void handOver(Connection connection, Supplier<Link> first) {
        if (world.isClosed()) {
            abandon();
            connection.abort();
        } else if (hasLink()) {
            abandon();
            connections++;
            world.listener.resumed(peer, connection);
        } else if (!handOver(first)) {
            connection.abort();
        }
    }

    private boolean handOver(Supplier<Link> maker) {
        abandon();
        try {
            Link link = maker.get();
            connections++;
            world.listener.linked(peer, link);
        } catch (OutOfMemoryError e) {
            failLocally(e);
        }
        return hasLink();
    }

    private void cannotConnect(String reason) {
        fail(new LinkFailure(true, reason));
    }

    private void lose(String reason) {
        fail(new LinkFailure(false, reason));
    }

    private void fail(LinkFailure failure) {
        settle(failure.cannotConnect() ? Refusal.CANNOT_CONNECT : Refusal.CLOSED);
        if (!world.isClosed()) {
            world.listener.failed(peer, failure);
        }
    }

    private void settle(Refusal toDiallers) {
        settled = toDiallers;
        world.memory.onGone(peer);
        abandon();
    }
}
