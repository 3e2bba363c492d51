package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.link.Link;
import java.util.LinkedHashMap;
import java.util.Map;

/** One message that goes to several peers. It knows which of its frames a link has written, so that the others can repeat them. */
public final class Multicast {
    /** In place of a chunk's offset. */
    static final long WHOLE = -1;

    /** More than a pool holds at a time. */
    private static final int KEPT = 128;

    private record Written(int payloadBytes, long frame) {}

    /** Its chunks name it alike to every peer. It is negative, and so is no other message's. */
    final int id;

    private final Map<Long, Written> written = new LinkedHashMap<>();

    /** The {@code number} counts the rank's multicasts. */
    public Multicast(int number) {
        this.id = number | Integer.MIN_VALUE;
    }

    /** The frame with this part of the payload, or {@link Link#UNSHARED}. */
    long frameOf(long offset, int payloadBytes) {
        Written known = written.get(offset);
        return known != null && known.payloadBytes == payloadBytes ? known.frame : Link.UNSHARED;
    }

    void onWritten(long offset, int payloadBytes, long frame) {
        if (frame != Link.UNSHARED) {
            written.put(offset, new Written(payloadBytes, frame));
            if (written.size() > KEPT) {
                written.remove(written.keySet().iterator().next());
            }
        }
    }
}
