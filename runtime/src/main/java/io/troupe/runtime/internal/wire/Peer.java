package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.progress.Pollable;
import io.troupe.runtime.internal.protocol.ControlCodec;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** This rank's traffic with one rank of its world, over a link that is made on first use. Under the progress lock. */
public final class Peer implements Pollable {
    /** Bounds the reading of a link whose other end is thought dead, but may not be. */
    private static final int LAST_POLLS = 1 << 16;

    /** The rank that this peer belongs to. */
    public interface Listener {
        void onEnvelope(Envelope envelope);

        void onNotice(Peer from, Notice notice);

        /** Once, before anything else is sent to the peer or received from it. */
        void onFirstUse(Peer peer);

        void onLinkFailed(Peer peer, LinkFailure failure);

        /** This rank threw while it handled a frame, which is no fault of the peer's. */
        void onFailure(Throwable thrown);

        /** Room for a message that has come before its receive. */
        View allocate(long bytes);
    }

    private final int rank;
    private final Listener listener;
    private final MemoryBudget budget;
    private final Credit credit;
    private final SendQueue sendQueue;
    private final FrameReceiver receiver;
    private final Link.FrameHandler frames = this::onFrame;

    private @Nullable Link link;
    private @Nullable FrameWriter out;
    private @Nullable ByteBuffer inbound;
    private View in = View.EMPTY;
    private boolean used;
    private boolean gone;
    private boolean closed;
    private boolean polling;
    private boolean unflushed;

    private long receivedBytes;

    public Peer(int rank, FlowLimits limits, MemoryBudget budget, Listener listener) {
        this.rank = rank;
        this.listener = listener;
        this.budget = budget;
        this.credit = new Credit(limits);
        this.sendQueue = new SendQueue(limits, credit);
        this.receiver = new FrameReceiver(this, sendQueue, listener, limits, credit);
    }

    /** In the world. */
    public int rank() {
        return rank;
    }

    /** Whether it sends and receives no more messages. */
    public boolean isGone() {
        return gone;
    }

    /** Null while it has no link. */
    public @Nullable LinkKind linkKind() {
        return link == null ? null : link.kind();
    }

    /** Whether it has a link, or one is being made. */
    public boolean isConnected() {
        return used && !closed;
    }

    /** Whether it has all that was sent. If not, it is asked to say when it has. */
    public boolean isDrained() {
        return closed || (!sendQueue.hasFrames() && (link == null || link.isDelivered()));
    }

    public long receivedBytes() {
        return receivedBytes;
    }

    /** How many messages wait for the link, or for the peer to take them. */
    public int unsent() {
        return sendQueue.size();
    }

    SendQueue sendQueue() {
        return sendQueue;
    }

    FrameReceiver receiver() {
        return receiver;
    }

    /** A rank that waits for a peer connects to it, so as to hear if that has closed, failed or died. */
    public void connect() {
        if (!used && !closed) {
            used = true;
            listener.onFirstUse(this);
        }
    }

    /** Returns false if it has come too late, and was closed. */
    public boolean attach(Link made) {
        if (closed) {
            made.close();
            return false;
        }
        link = made;
        out = new FrameWriter(made);
        credit.open(budget);
        // A link may have to speak first.
        unflushed = true;
        connect();
        return true;
    }

    /** Returns false if the link has been closed. */
    public boolean resume(Connection next) {
        if (link == null) {
            next.abort();
        } else {
            link.resume(next);
            unflushed = true;
        }
        return link != null;
    }

    public void onTick() {
        if (link != null && out != null) {
            link.onTick();
            out.follow();
        }
    }

    public void tell(Notice notice) {
        tell(notice, ControlCodec.encode(notice));
    }

    /** For a notice that goes to many peers, and is encoded once. */
    public void tell(Notice notice, byte[] encoded) {
        connect();
        if (!closed) {
            sendQueue.add(notice, encoded);
        }
    }

    void send(Outgoing message) {
        if (gone) {
            message.end(Outcome.PEER_GONE);
        } else if (out == null) {
            connect();
            sendQueue.add(message);
        } else {
            unflushed = true;
            sendQueue.send(message, out);
        }
    }

    /** Ends every transfer. The link stays, for notices. */
    public void markGone() {
        gone = true;
        sendQueue.endAll();
        receiver.endAll();
    }

    /** Takes in what the peer sent before it went, which may include its goodbye. */
    public void readRemains() {
        int polls = 0;
        while (polls < LAST_POLLS && poll(true)) {
            polls++;
        }
    }

    public void close() {
        closed = true;
        if (link != null) {
            link.close();
            credit.close(budget);
            link = null;
            out = null;
            inbound = null;
            in = View.EMPTY;
            receiver.onLinkClosed();
        }
    }

    @Override
    public boolean push() {
        Link open = link;
        if (open == null || out == null || !(unflushed || sendQueue.hasFrames())) {
            return false;
        }
        try {
            boolean moved = sendQueue.hasFrames() && sendQueue.push(out);
            unflushed = !open.flush();
            return moved;
        } catch (RuntimeException | Error e) {
            fail(e);
            return true;
        }
    }

    @Override
    public boolean poll(boolean readSocket) {
        Link open = link;
        if (open == null || polling) {
            return false;
        }
        polling = true;
        try {
            if (open.poll(frames, readSocket)) {
                return true;
            }
            credit.onLinkDry();
            return false;
        } catch (IOException e) {
            if (!closed) {
                listener.onLinkFailed(this, LinkFailure.of(e));
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            polling = false;
        }
        return true;
    }

    /** A frame may be half read or half written, so nothing more can pass. */
    private void fail(Throwable thrown) {
        close();
        listener.onFailure(thrown);
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal by their contents.
    private void onFrame(int at, int frameBytes) throws IOException {
        if (link != null) {
            receivedBytes += frameBytes;
            try {
                ByteBuffer buffer = link.inbound();
                if (buffer != inbound) {
                    inbound = buffer;
                    in = View.ofBytes(buffer);
                }
                receiver.onFrame(buffer, in, at, frameBytes);
            } catch (RuntimeException | Error e) {
                // The link is sound, and carries the news that this rank leaves.
                listener.onFailure(e);
            }
        }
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
        int operations = link == null ? 0 : link.prepareToSleep(sendQueue.hasFrames());
        return operations == Link.BUSY ? BUSY : operations;
    }

    @Override
    public void awake() {
        if (link != null) {
            link.awake();
        }
    }
}
