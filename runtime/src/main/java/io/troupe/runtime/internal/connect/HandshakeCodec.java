package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.connect.HandshakeMessage.Offer;
import io.troupe.runtime.internal.connect.HandshakeMessage.Proof;
import io.troupe.runtime.internal.connect.HandshakeMessage.Refusal;
import io.troupe.runtime.internal.link.Token;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * Every message is 40 bytes: a magic number, the wire version, a type, and fields padded with zeros. The size and the
 * first two never change, so any two versions can tell each other apart.
 */
final class HandshakeCodec {
    static final int BYTES = 40;

    /** Covers the handshake, the layout of rings, streams and packets, and the frames in them. */
    static final short WIRE_VERSION = 5;

    /** "TRPE". */
    private static final int MAGIC = 0x54525045;

    private static final short HELLO = 1;
    private static final short CHALLENGE = 2;
    private static final short PROOF = 3;
    private static final short OFFER = 4;

    private static final short REFUSAL = 6;

    /** The peer is Troupe, but of another wire version. */
    static final class VersionException extends ProtocolException {
        VersionException(int version) {
            super("it speaks wire version " + version + " and this node version " + WIRE_VERSION);
        }
    }

    private HandshakeCodec() {}

    static ByteBuffer encode(HandshakeMessage message) {
        ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(MAGIC).putShort(WIRE_VERSION);
        if (message instanceof Hello hello) {
            out.putShort(HELLO).putLong(hello.world()).putInt(hello.from()).putInt(hello.to());
            hello.nonce().writeTo(out);
        } else if (message instanceof Challenge challenge) {
            challenge.nonce().writeTo(out.putShort(CHALLENGE));
        } else if (message instanceof Proof proof) {
            proof.mac().writeTo(out.putShort(PROOF));
        } else if (message instanceof Offer offer) {
            offer.mark().writeTo(out.putShort(OFFER));
        } else {
            out.putShort(REFUSAL).putInt(((Refusal) message).code);
        }
        return out.clear();
    }

    static HandshakeMessage decode(ByteBuffer in) throws ProtocolException {
        if (in.getInt() != MAGIC) {
            throw new ProtocolException("it does not speak Troupe's protocol");
        }
        short version = in.getShort();
        if (version != WIRE_VERSION) {
            throw new VersionException(version);
        }
        short type = in.getShort();
        return switch (type) {
            case HELLO -> new Hello(in.getLong(), in.getInt(), in.getInt(), Token.readFrom(in));
            case CHALLENGE -> new Challenge(Token.readFrom(in));
            case PROOF -> new Proof(Token.readFrom(in));
            case OFFER -> new Offer(Token.readFrom(in));
            case REFUSAL -> refusal(in.getInt());
            default -> throw new ProtocolException("it sent a message of unknown type " + type);
        };
    }

    private static Refusal refusal(int code) throws ProtocolException {
        for (Refusal refusal : Refusal.values()) {
            if (refusal.code == code) {
                return refusal;
            }
        }
        throw new ProtocolException("it refused for unknown reason " + code);
    }
}
