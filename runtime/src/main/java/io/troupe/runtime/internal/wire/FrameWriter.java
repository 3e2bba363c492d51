package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.Link;
import java.nio.ByteBuffer;

/** Writes frames into a link. Each method returns false if the link has no room. */
final class FrameWriter {
    private final Link link;
    private ByteBuffer frames;
    private View view;

    FrameWriter(Link link) {
        this.link = link;
        this.frames = link.outbound();
        this.view = View.ofBytes(frames);
    }

    int chunkBytes() {
        return link.chunkBytes();
    }

    boolean signal(int kind, int id) {
        return commitIfClaimed(claim(kind, id, 0));
    }

    boolean credit(Credit credit) {
        int at = claim(Frames.CREDIT, 0, 0);
        if (at != Link.FULL) {
            frames.putInt(at + Frames.ID, credit.takeOwed());
        }
        return commitIfClaimed(at);
    }

    /** A whole message, unless its memory cannot be read. */
    boolean eager(Outgoing message, Credit credit) {
        int length = (int) message.bytes;
        if (repeat(message, Multicast.WHOLE, length)) {
            credit.spend(length);
            return true;
        }
        int at = claimEnvelope(Frames.EAGER, 0, message, length);
        if (at != Link.FULL && message.read(view, at + Frames.HEADER_BYTES, length)) {
            if (message.multicast == null) {
                frames.putInt(at + Frames.ID, credit.takeOwed());
            }
            credit.spend(length);
            commit(message, Multicast.WHOLE, length);
        }
        return at != Link.FULL;
    }

    boolean envelope(int kind, int id, Outgoing message) {
        return commitIfClaimed(claimEnvelope(kind, id, message, 0));
    }

    boolean chunk(Outgoing message) {
        int length = (int) Math.min(link.chunkBytes(), message.bytes - message.moved);
        if (repeat(message, message.moved, length)) {
            return true;
        }
        int at = claim(Frames.CHUNK, message.id, length);
        if (at != Link.FULL && message.read(view, at + Frames.HEADER_BYTES, length)) {
            commit(message, message.moved, length);
        }
        return at != Link.FULL;
    }

    /** Sends the frame that another peer was sent of the same message, if the link can. */
    private boolean repeat(Outgoing message, long offset, int length) {
        long frame = message.multicast == null ? Link.UNSHARED : message.multicast.frameOf(offset, length);
        if (frame == Link.UNSHARED || !link.repeat(frame, Frames.HEADER_BYTES + length)) {
            return false;
        }
        message.moved += length;
        return true;
    }

    private void commit(Outgoing message, long offset, int length) {
        if (message.multicast == null) {
            link.commit();
        } else {
            message.multicast.onWritten(offset, length, link.commitShared());
        }
        message.moved += length;
    }

    /** As much of a notice as there is room for, advancing its position. */
    boolean notice(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            int length = Math.min(link.chunkBytes(), bytes.remaining());
            int at = claim(Frames.NOTICE, 0, length);
            if (at == Link.FULL) {
                return false;
            }
            frames.putLong(at + Frames.BYTES, bytes.remaining())
                    .put(at + Frames.HEADER_BYTES, bytes, bytes.position(), length);
            bytes.position(bytes.position() + length);
            link.commit();
        }
        return true;
    }

    private int claimEnvelope(int kind, int id, Outgoing message, int payloadBytes) {
        int at = claim(kind, id, payloadBytes);
        if (at != Link.FULL) {

            frames.putLong(at + Frames.CONTEXT, message.context);
            frames.putLong(at + Frames.TAG, message.tag);
            frames.putLong(at + Frames.BYTES, message.bytes);
            frames.putLong(at + Frames.CALL, message.call);
            frames.putLong(at + Frames.CALL_BYTES, message.callBytes);
        }
        return at;
    }

    private int claim(int kind, int id, int payloadBytes) {
        int at = link.claim(Frames.HEADER_BYTES + payloadBytes);
        if (at != Link.FULL) {
            follow();
            frames.putInt(at + Frames.KIND, kind).putInt(at + Frames.ID, id);
        }
        return at;
    }

    /** Lets go of a buffer that the link has replaced. */
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by their contents.
    void follow() {
        if (frames != link.outbound()) {
            frames = link.outbound();
            view = View.ofBytes(frames);
        }
    }

    private boolean commitIfClaimed(int at) {
        if (at != Link.FULL) {
            link.commit();
        }
        return at != Link.FULL;
    }
}
