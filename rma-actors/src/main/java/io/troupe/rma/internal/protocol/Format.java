package io.troupe.rma.internal.protocol;

/**
 * The layout of a batch, and the limits that both ends keep. A batch is a series of entries, each a fixed header and
 * then any payload. The target answers every batch with one {@link BatchReply}, in order.
 */
public final class Format {
    /** Of a batch, and of the data that one batch fetches. With its frame's header it fits one 64 KiB packet. */
    public static final int BATCH_BYTES = 63 << 10;

    public static final int HEADER_BYTES = 32;
    public static final int MAX_PAYLOAD_BYTES = BATCH_BYTES - 2 * HEADER_BYTES;

    /** Of a batch or a reply, whose refusals come on top of its data. */
    public static final int MAX_MESSAGE_BYTES = BATCH_BYTES + (16 << 10);

    /** A target remembers this many of an origin's types. */
    static final int TYPE_SLOTS = 256;

    /** Their encodings take no more than this together, unless there is only one. */
    static final int TYPE_BYTES = 1 << 20;

    // Offsets in the header: two bytes, a short, an int and three longs.
    static final int KIND = 0;
    static final int OP = 1;
    static final int TYPE = 2;
    static final int LENGTH = 4;
    static final int DISPLACEMENT = 8;
    static final int COUNT = 16;
    static final int AT = 24;

    /** Combines LENGTH packed bytes, from AT on, with COUNT items of TYPE. A put is an update by REPLACE. */
    static final byte UPDATE = 1;

    /** The same, and returns the bytes as they were. A get is a fetch by NO_OP, which has no payload. */
    static final byte FETCH = 2;

    /** Compare-and-swap; the payload is the new element and then the expected one. */
    static final byte SWAP = 3;

    /** LENGTH bytes, from AT on, of the COUNT that encode the type for slot TYPE. */
    static final byte DEFINE = 4;

    static final byte FORGET = 5;

    // COUNT is the ticket that the grant will name.
    static final byte LOCK_SHARED = 6;
    static final byte LOCK_EXCLUSIVE = 7;

    static final byte UNLOCK = 8;

    /** Gives up a lock, or the wait for it, without having used it. */
    static final byte WITHDRAW = 9;

    /** Ends the access epoch that a post opened. */
    static final byte COMPLETE = 10;

    /** Follows a payload that was read from the user's memory as it was sent. OP is not 0 if that failed. */
    static final byte END_OF_PAYLOAD = 11;

    private static final int MESSAGE_COST = 512;

    private Format() {}

    /** What a message counts for, so that small ones are bounded too. */
    public static int cost(int bytes) {
        return bytes + MESSAGE_COST;
    }
}
