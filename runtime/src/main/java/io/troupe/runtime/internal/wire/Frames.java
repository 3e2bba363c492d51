package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.link.Link;

/** The layout of a frame: a fixed header, then any payload. With a ring's prefix, 8 bytes fit in one cache line. */
final class Frames {
    static final int HEADER_BYTES = Link.HEADER_BYTES;

    // Offsets in the header: two ints, then five longs.
    static final int KIND = 0;
    static final int ID = 4;
    static final int CONTEXT = 8;
    static final int TAG = 16;
    static final int BYTES = 24;
    static final int CALL = 32;
    static final int CALL_BYTES = 40;

    /** A whole message. It needs no id, so that field returns credit. */
    static final int EAGER = 1;

    /** A message's envelope alone; the payload waits for a grant. */
    static final int OFFER = 2;

    /** A receive has matched the offer with this id. */
    static final int GRANT = 3;

    /** The next piece of a granted message. */
    static final int CHUNK = 4;

    /** The offer was matched, but its payload is not wanted. */
    static final int DISCARD = 5;

    /** No receive will ever match the offer. */
    static final int DECLINE = 6;

    /** The sender has given up on the offer. */
    static final int WITHDRAW = 7;

    /** Grants or returns the credit in the id field. */
    static final int CREDIT = 8;

    /** A piece of an encoded notice. The bytes field counts what is left of it, this piece included. */
    static final int NOTICE = 9;

    /** The envelope of a message that is sent on credit, in the chunks that follow. */
    static final int START = 10;

    private Frames() {}
}
