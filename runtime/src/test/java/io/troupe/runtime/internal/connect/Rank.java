package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.Frames;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkListener;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One of the two ranks of a test's world. It drives its link as the progress engine does, but never spins. */
final class Rank implements LinkListener {
    final WorldLinks links;
    final AtomicInteger outcomes = new AtomicInteger();
    final CompletableFuture<Void> hasSlept = new CompletableFuture<>();

    volatile Consumer<byte[]> packets = packet -> {};

    private final int peer;
    private final Selector selector = Selector.open();
    private final CompletableFuture<Link> link = new CompletableFuture<>();
    private final CompletableFuture<String> failure = new CompletableFuture<>();

    Rank(Connector connector, Roster roster, int rank) throws IOException {
        peer = 1 - rank;
        links = connector.open(roster, rank, (to, packet) -> packets.accept(packet), this);
    }

    Rank dial() {
        links.connect(peer);
        return this;
    }

    Link link() {
        return link.join();
    }

    String failure() {
        return failure.join();
    }

    /** Sends and checks seeded frames, sleeping whenever it can: a lost wake-up hangs it. */
    void exchange(int toSend, int toReceive) throws IOException {
        Link link = link();
        Frames sent = new Frames(peer, link.chunkBytes());
        Frames received = new Frames(1 - peer, link.chunkBytes());
        boolean readable = false;
        while (true) {
            int offset;
            while (sent.count() < toSend && (offset = link.claim(sent.nextBytes())) != Link.FULL) {
                sent.write(link.outbound(), offset);
                link.commit();
            }
            link.poll((at, bytes) -> received.check(link.inbound(), at, bytes), readable);
            if (sent.count() == toSend && link.flush() && received.count() == toReceive) {
                return;
            }
            readable = sleep(sent.count() < toSend);
        }
    }

    /** Returns whether the link's socket became ready. */
    boolean sleep(boolean needsRoom) throws IOException {
        int operations = link().prepareToSleep(needsRoom);
        if (operations == Link.BUSY) {
            return false;
        }
        if (link().socket() != null) {
            link().socket().register(selector, operations);
        }
        hasSlept.complete(null);
        int ready = selector.select(key -> {});
        link().awake();
        return ready > 0;
    }

    void close() throws IOException {
        selector.close();
        links.close();
        if (link.isDone() && !link.isCompletedExceptionally()) {
            link().close();
        }
    }

    @Override
    public void linked(int with, Link made) {
        outcomes.incrementAndGet();
        link.complete(made);
        failure.completeExceptionally(new AssertionError("linked by " + made.kind()));
    }

    @Override
    public void interrupted(int peer, boolean ended) {}

    @Override
    public void resumed(int with, Connection connection) {
        connection.abort();
    }

    @Override
    public void failed(int with, LinkFailure cause) {
        String reason = cause.reason();
        outcomes.incrementAndGet();
        failure.complete(reason);
        link.completeExceptionally(new AssertionError(reason));
    }

    @Override
    public void wake() {
        selector.wakeup();
    }

    @Override
    public void failedLocally(Throwable cause) {
        link.completeExceptionally(cause);
    }
}
