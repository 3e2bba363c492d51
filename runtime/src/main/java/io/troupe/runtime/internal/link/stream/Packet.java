package io.troupe.runtime.internal.link.stream;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One message of a stream that goes through Artery.
 *
 * @param position of the payload's first byte, or with no payload of the next byte to be sent
 * @param received the position that the sender has received up to
 * @param attempt how often the sender has gone back
 * @param gapIn the receiver's attempt in which the sender has found a gap, or {@link #NO_GAP}
 */
record Packet(Kind kind, long position, long received, int attempt, int gapIn, ByteBuffer payload) {
    static final int NO_GAP = -1;
    private static final int HEADER_BYTES = 25;

    /** A kind's place here is its first byte. */
    private static final List<Kind> KINDS = List.of(Kind.DATA, Kind.ACK, Kind.END);

    enum Kind {
        /** It is acknowledged even if it has no payload. */
        DATA,
        ACK,
        END
    }

    byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + payload.remaining())
                .put((byte) KINDS.indexOf(kind))
                .putLong(position)
                .putLong(received)
                .putInt(attempt)
                .putInt(gapIn)
                .put(payload)
                .array();
    }

    static boolean isData(byte[] bytes) {
        return bytes.length > 0 && bytes[0] == KINDS.indexOf(Kind.DATA);
    }

    /** The payload shares the array. */
    static Packet decode(byte[] bytes) throws ProtocolException {
        if (bytes.length < HEADER_BYTES || bytes[0] < 0 || bytes[0] >= KINDS.size()) {
            throw new ProtocolException("it sent " + bytes.length + " bytes that are no packet");
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Packet packet =
                new Packet(KINDS.get(in.get()), in.getLong(), in.getLong(), in.getInt(), in.getInt(), in.slice());
        if (packet.position < 0) {
            throw new ProtocolException("it sent a packet at position " + packet.position);
        }
        return packet;
    }
}
