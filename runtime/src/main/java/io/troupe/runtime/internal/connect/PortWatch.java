package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Sockets;
import io.troupe.runtime.internal.protocol.Member;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells a peer whose process has ended from one whose link's port is only blocked, by watching another port that the process holds.
 * The process has ended if, for a time, every connection is refused, or is closed at once as by a proxy with nothing behind it.
 * A connection that gets no answer shows nothing. On the connector's thread.
 */
final class PortWatch {
    /** How long the port must refuse. Between hosts, a firewall may do so for a moment. */
    private static final Duration GRACE_ON_HOST = Duration.ofMillis(30);

    private static final Duration GRACE_ACROSS_HOSTS = Duration.ofMillis(500);

    /** Most breaks are mended before the first look. */
    private static final Duration AFTER_REFUSAL = Duration.ofMillis(20);

    private static final Duration AFTER_OTHER_OUTCOME = Duration.ofMillis(500);

    /** A connection that stays open this long has a process behind it. */
    private static final Duration OPEN_ENOUGH = Duration.ofMillis(250);

    /** After this long without an answer, it starts afresh. */
    private static final Duration LONGEST_LOOK = Duration.ofSeconds(1);

    private final ConnectorContext context;
    private final String host;
    private final int port;
    private final Duration grace;
    private final Runnable onEnded;

    private @Nullable SocketChannel socket;
    private EventLoop.@Nullable Timer next;
    private @Nullable InetSocketAddress known;
    private boolean refusing;
    private long refusingSinceNanos;
    private boolean stopped;

    /** It watches Akka's port, which every member must be able to reach, unless that is one for UDP. */
    PortWatch(ConnectorContext context, Member peer, Runnable onEnded) {
        boolean akkas = context.settings.remotingOnTcp();
        this.context = context;
        this.host = akkas ? peer.node().host() : peer.endpoint().host();
        this.port = akkas ? peer.node().port() : peer.endpoint().port();
        this.grace = peer.endpoint().hostId() == context.endpoint.hostId() ? GRACE_ON_HOST : GRACE_ACROSS_HOSTS;
        this.onEnded = onEnded;
        lookAfter(AFTER_REFUSAL);
    }

    void stop() {
        stopped = true;
        endLook();
    }

    private void lookAfter(Duration pause) {
        after(pause, () -> context.resolve(host, port, this::look));
    }

    private void look(InetSocketAddress resolved) {
        if (stopped) {
            return;
        }
        // A pod's name may go as soon as its process does.
        InetSocketAddress address = resolved.isUnresolved() && known != null ? known : resolved;
        known = address;
        after(LONGEST_LOOK, this::onOtherOutcome);
        try {
            if (!address.isUnresolved()) {
                SocketChannel opened = SocketChannel.open();
                socket = opened;
                opened.configureBlocking(false);
                boolean connected = opened.connect(address);
                context.loop.register(opened, SelectionKey.OP_CONNECT, () -> onConnectable(opened));
                if (connected) {
                    onConnectable(opened);
                }
            }
        } catch (IOException e) {
            onFailure(e);
        }
    }

    private void onConnectable(SocketChannel opened) {
        try {
            if (opened.finishConnect()) {
                // Nothing there speaks first, so whatever can be read is the end of the connection.
                context.loop.register(opened, SelectionKey.OP_READ, this::onRefused);
                after(OPEN_ENOUGH, this::onOtherOutcome);
            }
        } catch (IOException e) {
            onFailure(e);
        }
    }

    private void onFailure(IOException cause) {
        if (cause instanceof ConnectException) {
            onRefused();
        } else {
            onOtherOutcome();
        }
    }

    private void onOtherOutcome() {
        refusing = false;
        endLook();
        lookAfter(AFTER_OTHER_OUTCOME);
    }

    private void onRefused() {
        if (!refusing) {
            refusing = true;
            refusingSinceNanos = System.nanoTime();
        }
        endLook();
        if (System.nanoTime() - refusingSinceNanos >= grace.toNanos()) {
            onEnded.run();
        } else {
            lookAfter(AFTER_REFUSAL);
        }
    }

    private void after(Duration delay, Runnable task) {
        cancelTimer();
        next = context.loop.after(delay, task);
    }

    private void endLook() {
        cancelTimer();
        if (socket != null) {
            Sockets.close(socket);
            socket = null;
        }
    }

    private void cancelTimer() {
        if (next != null) {
            next.cancel();
        }
    }
}
