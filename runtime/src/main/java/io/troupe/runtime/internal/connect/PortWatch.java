package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Sockets;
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
    /** Most breaks are mended before the first look. */
    private static final Duration AFTER_REFUSAL = Duration.ofMillis(20);

    private static final Duration AFTER_ANSWER = Duration.ofMillis(500);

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
    private boolean refusing;
    private long refusingSinceNanos;
    private boolean stopped;

    PortWatch(ConnectorContext context, String host, int port, Duration grace, Runnable onEnded) {
        this.context = context;
        this.host = host;
        this.port = port;
        this.grace = grace;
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

    private void look(InetSocketAddress address) {
        if (stopped) {
            return;
        }
        after(LONGEST_LOOK, this::onNoAnswer);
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
                after(OPEN_ENOUGH, this::onAnswer);
            }
        } catch (IOException e) {
            onFailure(e);
        }
    }

    private void onFailure(IOException cause) {
        if (cause instanceof ConnectException) {
            onRefused();
        } else {
            endLook();
            after(AFTER_ANSWER, this::onNoAnswer);
        }
    }

    private void onAnswer() {
        refusing = false;
        endLook();
        lookAfter(AFTER_ANSWER);
    }

    private void onRefused() {
        if (!refusing) {
            refusing = true;
            refusingSinceNanos = System.nanoTime();
        }
        onNoAnswer();
    }

    /** A pod's address stops answering soon after its process has ended, so silence after a refusal takes nothing back. */
    private void onNoAnswer() {
        endLook();
        if (refusing && System.nanoTime() - refusingSinceNanos >= grace.toNanos()) {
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
