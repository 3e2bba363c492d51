package io.troupe.runtime.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/**
 * An ordered, reliable, two-way stream of frames to one peer, with back-pressure. No method blocks, and each is called
 * under the progress lock. A link outlives its connection: an {@link IOException} means that the peer has closed it or broken its protocol.
 */
public interface Link {
    /** From {@link #claim}: there is no room now. */
    int FULL = -1;

    /** From {@link #prepareToSleep}: there is work to do already. */
    int BUSY = -1;

    /** From {@link #commitShared}: no other link can repeat the frame. */
    long UNSHARED = -1;

    /** What a frame may hold beside its chunk of payload. */
    int HEADER_BYTES = 48;

    int MAX_CHUNK_BYTES = 4 << 20;

    /** Takes a frame that lies in {@link #inbound}, where it stays valid only during the call. */
    @FunctionalInterface
    interface FrameHandler {
        void onFrame(int offset, int frameBytes) throws IOException;
    }

    /** Refuses a claim that could never be granted. */
    static void checkFrame(int frameBytes, int maxFrameBytes) {
        if (frameBytes < 0 || frameBytes > maxFrameBytes) {
            throw new IllegalArgumentException("a frame of " + frameBytes + " bytes; the limit is " + maxFrameBytes);
        }
    }

    LinkKind kind();

    /** The most payload in the next frame: a multiple of 16. After a refused claim it may be less for a while. */
    int chunkBytes();

    /** Where the frame last claimed is written: a little-endian buffer, seldom another, whose position and limit are left alone. */
    ByteBuffer outbound();

    /** Where frames are read, likewise. */
    ByteBuffer inbound();

    /** Reserves room for a frame, and returns its offset in {@link #outbound}, a multiple of 8, or {@link #FULL}. */
    int claim(int frameBytes);

    /** Publishes the frame last claimed. It may wait in the link until {@link #flush}. */
    void commit();

    /** As {@link #commit}. Returns what another link of the same rank may {@link #repeat} it by, or {@link #UNSHARED}. */
    default long commitShared() {
        commit();
        return UNSHARED;
    }

    /** Publishes a frame that another link has written, without a copy. Returns false if it is gone, or there is no room. */
    default boolean repeat(long frame, int frameBytes) {
        return false;
    }

    /** Pushes committed frames on. Returns false if some have to wait, so that it should be called again. */
    boolean flush();

    /** Whether the peer has all that was committed. If not, it is asked, so that a later call may say yes. */
    default boolean isDelivered() {
        return flush();
    }

    /**
     * Hands over frames that have arrived, a bounded number, each at a multiple of 8. Returns whether anything moved.
     * The handler may claim and commit. At the end of the stream, after the last frame, it throws {@link
     * java.io.EOFException}.
     *
     * @param readSocket whether {@link #socket} may have something to read; if not, a system call is saved
     */
    boolean poll(FrameHandler handler, boolean readSocket) throws IOException;

    /** The non-blocking socket that a sleeping driver selects on. */
    @Nullable
    SelectableChannel socket();

    /**
     * Arranges for the driver to be woken by the next frame, and returns the selection operations to wait for on
     * {@link #socket}, or {@link #BUSY}. The arrangement ends at {@link #awake}.
     *
     * @param needsRoom whether a claim was refused, so that room should wake the driver too
     */
    int prepareToSleep(boolean needsRoom);

    void awake();

    /** Keeps the connection alive, and finds out if it has fallen silent. See {@link ConnectionMonitor}. */
    default void onTick() {}

    /** Goes on over a new connection. The {@link #socket} changes. */
    default void resume(Connection next) {
        next.abort();
    }

    /** Frees the link's resources. What was delivered still reaches the peer. */
    void close();
}
