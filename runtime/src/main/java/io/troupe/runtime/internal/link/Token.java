package io.troupe.runtime.internal.link;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** 128 bits that cannot be guessed: a nonce, a proof, or the mark in a shared file. */
public record Token(long high, long low) {
    public static final int BYTES = 16;

    /** In place of a mark. */
    public static final Token NONE = new Token(0, 0);

    public static Token readFrom(ByteBuffer buffer) {
        return new Token(buffer.getLong(), buffer.getLong());
    }

    public void writeTo(ByteBuffer buffer) {
        buffer.putLong(high).putLong(low);
    }

    /** Compares in a time that does not depend on where the two differ. */
    public boolean matches(Token other) {
        return ((high ^ other.high) | (low ^ other.low)) == 0;
    }

    public String hex() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
