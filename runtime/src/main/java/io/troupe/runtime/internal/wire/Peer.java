package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.progress.Pollable;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This rank's traffic with one rank of its world, over a link that is made on first use. Under the progress lock. */
public final class Peer implements Pollable {
    /** Bounds the reading of a link whose other end is thought dead, but may not be. */
    private static final int LAST_POLLS = 1 << 16;

    /** The rank that this peer belongs to. */
    public interface Listener {
        void onEnvelope(Envelope envelope);

        void onNotice(Peer from, Notice notice);

        void needsLink(Peer peer);

        void linkBroke(Peer peer, String reason);

        /** After {@link #reportDrained}: nothing is waiting to be sent. */
        void drained(Peer peer);
    }

    public enum State {
        PRESENT,
        /** It finished all that it had started, and said goodbye. */
        DEPARTED,
        LOST
    }

    private final int rank;
    private final String address;
    private final Listener listener;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Link.FrameHandler frames = this::onFrame;

    private @Nullable Link link;
    private View in = View.EMPTY;
    private View out = View.EMPTY;
    private boolean linkWanted;
    private boolean linkClosed;
    private boolean unflushed;
    private boolean reportDrained;
    private @Nullable Exception writeFailure;
    private long receivedBytes;
    private State state = State.PRESENT;
    private String whyGone = "";

    public Peer(int rank, String address, FlowLimits limits, Listener listener) {
        this.rank = rank;
        this.address = address;
        this.listener = listener;
        this.outbox = new Outbox(limits);
        this.inbox = new Inbox(this, outbox, listener, limits);
    }

    /** In the world. */
    public int rank() {
        return rank;
    }

    public String address() {
        return address;
    }

    public State state() {
        return state;
    }

    public boolean isGone() {
        return state != State.PRESENT;
    }

    public String whyGone() {
        return whyGone;
    }

    public @Nullable LinkKind linkKind() {
        return link == null ? null : link.kind();
    }

    /** Whether there is a link, or one on its way, that a notice should follow the data on. */
    public boolean usesLink() {
        return linkWanted && !linkClosed;
    }

    public boolean isDrained() {
        return linkClosed || (!outbox.hasFrames() && !unflushed);
    }

    public long receivedBytes() {
        return receivedBytes;
    }

    /** How many messages wait for the link, or for the peer to take them. */
    public int unsent() {
        return outbox.size();
    }

    public void reportDrained() {
        reportDrained = true;
    }

    Outbox outbox() {
        return outbox;
    }

    Inbox inbox() {
        return inbox;
    }

    /** Returns false if it has come too late, and was closed. */
    public boolean attach(Link made) {
        if (linkClosed) {
            made.close();
            return false;
        }
        link = made;
        linkWanted = true;
        in = View.ofBytes(made.inbound());
        out = View.ofBytes(made.outbound());
        return true;
    }

    public void tell(Notice notice) {
        outbox.add(notice);
    }

    void send(Outgoing message) {
        if (isGone()) {
            message.end(Outcome.PEER_GONE);
        } else if (link == null || writeFailure != null) {
            outbox.add(message);
            if (!linkWanted) {
                linkWanted = true;
                listener.needsLink(this);
            }
        } else {
            unflushed = true;
            try {
                outbox.send(message, link, out);
            } catch (IOException e) {
                // Reported by the next push, since the caller is in the middle of a call.
                writeFailure = e;
                outbox.add(message);
            }
        }
    }

    /** Ends every transfer. A departed peer keeps its link, to hear our own goodbye. */
    public void markGone(State gone, String why) {
        state = gone;
        whyGone = why;
        outbox.endAll();
        inbox.endAll();
    }

    /** Takes in what the peer sent before it went, which may include its goodbye. */
    public void readRemains() {
        int polls = 0;
        while (polls < LAST_POLLS && poll(true)) {
            polls++;
        }
    }

    public void closeLink() {
        linkClosed = true;
        if (link != null) {
            link.close();
            link = null;
            in = View.EMPTY;
            out = View.EMPTY;
        }
    }

    @Override
    public boolean push() {
        Link open = link;
        return open != null && (unflushed || outbox.hasFrames()) && push(open);
    }

    private boolean push(Link open) {
        if (writeFailure != null) {
            return false;
        }
        try {
            boolean moved = outbox.hasFrames() && outbox.push(open, out);
            unflushed = !open.flush();
            if (reportDrained && isDrained()) {
                listener.drained(this);
            }
            return moved;
        } catch (IOException | RuntimeException e) {
            writeFailure = e;
            return true;
        }
    }

    @Override
    public boolean poll(boolean readSocket) {
        Link open = link;
        if (open == null) {
            return false;
        }
        try {
            // A write fails as soon as the peer has gone, but its goodbye may still be there to read.
            boolean failed = writeFailure != null;
            if (open.poll(frames, readSocket || failed)) {
                return true;
            }
            outbox.onLinkDry();
            return failed && broke(Objects.requireNonNull(writeFailure));
        } catch (IOException | RuntimeException e) {
            return broke(e);
        }
    }

    private void onFrame(int at, int frameBytes) throws IOException {
        if (link != null) {
            receivedBytes += frameBytes;
            inbox.onFrame(link.inbound(), in, at, frameBytes);
        }
    }

    private boolean broke(Exception cause) {
        if (!linkClosed) {
            listener.linkBroke(
                    this, cause instanceof EOFException ? "its connection closed" : "its link broke (" + cause + ")");
        }
        return true;
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return link == null ? null : link.socket();
    }

    @Override
    public boolean dataOnSocket() {
        return linkKind() == LinkKind.TCP;
    }

    @Override
    public int prepareToSleep() {
        if (link == null || writeFailure != null) {
            return BUSY;
        }
        try {
            int operations = link.prepareToSleep(outbox.hasFrames());
            return operations == Link.BUSY ? BUSY : operations;
        } catch (IOException e) {
            writeFailure = e;
            return BUSY;
        }
    }

    @Override
    public void awake() {
        if (link != null) {
            link.awake();
        }
    }
}
