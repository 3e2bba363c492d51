package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.progress.Clock;
import java.net.ProtocolException;

/**
 * The two ends of a link's numbered frames, whatever carries them. The sender keeps each frame until it is acknowledged. After a
 * break it goes on from the receiver's position, so nothing is lost, repeated or reordered.
 *
 * <p>Each frame acknowledges those that came the other way, so a {@link Carrier} sends a signal only when the peer has asked.
 */
final class ResumableStream {
    /** How much may gather before it is worth a write of its own. Frames up to this size count as small. */
    private static final int BATCH_BYTES = 16 << 10;

    /** Small frames may go this far beyond large ones, so that they need not wait behind large ones. */
    private static final int SMALL_FRAMES_BYTES = 64 << 10;

    private static final int IDLE_TICKS_BEFORE_SHRINKING = 5;

    final SendBuffer sending;
    final FrameReader receiving;

    private final SendWindow window = new SendWindow();
    private final Clock clock;
    private final int maxFrameBytes;
    private final int batchBytes;

    /** The frame last claimed, or refused, and where it is. */
    private int frameBytes;

    private int slotAt;

    /** The position up to which an acknowledgement has been asked for. */
    private long asked;

    private boolean timesNextFrame = true;
    private boolean mustAsk;
    private boolean mustAcknowledge;
    private boolean ended;
    private int ticksSinceLarge;

    ResumableStream(int chunkBytes, MemoryBudget budget, Clock clock) {
        this.clock = clock;
        this.maxFrameBytes = Link.HEADER_BYTES + chunkBytes;
        this.batchBytes = Math.min(BATCH_BYTES, chunkBytes);
        this.sending = new SendBuffer(batchBytes + Framing.slotBytes(maxFrameBytes), budget);
        this.receiving = new FrameReader(chunkBytes, this::onPrefix);
    }

    /** As {@link Link#claim}. */
    int claim(int frameBytes) {
        Link.checkFrame(frameBytes, maxFrameBytes);
        this.frameBytes = frameBytes;
        int slotBytes = Framing.slotBytes(frameBytes);
        if (!isInWindow() || !(sending.fits(slotBytes) || sending.grow())) {
            mustAsk |= asked <= sending.acknowledged();
            return Link.FULL;
        }
        slotAt = sending.claim(slotBytes);
        return slotAt + Framing.PREFIX_BYTES;
    }

    /** Whether the last claim would succeed now, or at least ask for an acknowledgement. */
    boolean isWorthClaiming() {
        return (isInWindow() && sending.fits(Framing.slotBytes(frameBytes)))
                || (asked <= sending.acknowledged() && !mustAsk);
    }

    private boolean isInWindow() {
        return sending.unacknowledgedBytes()
                < window.bytes() + (frameBytes <= BATCH_BYTES ? maxFrameBytes + SMALL_FRAMES_BYTES : 0);
    }

    /** Returns whether a batch has gathered, which should be sent without waiting for a flush. */
    boolean commit() {
        sending.commit(Framing.slotBytes(frameBytes));
        boolean asks = timesNextFrame
                || mustAsk
                || sending.committed() - Math.max(asked, sending.acknowledged()) >= askBytes();
        if (asks) {
            window.onAsked(sending.committed(), sending.unacknowledgedBytes(), clock);
            timesNextFrame = false;
        }
        if (sending.unacknowledgedBytes() > BATCH_BYTES) {
            ticksSinceLarge = 0;
        }
        sending.ring().putLong(slotAt, Framing.prefix(frameBytes, flags(asks), receiving.delivered()));
        return sending.unsentBytes() >= batchBytes;
    }

    /** A ring that cannot grow must be emptied before it is full. */
    private int askBytes() {
        return sending.isStunted() ? Math.min(window.askBytes(), sending.ring().capacity() / 2) : window.askBytes();
    }

    /** Returns whether the peer has all that was committed. If not, it is asked. */
    boolean confirm() {
        mustAsk |= sending.unacknowledgedBytes() > 0 && asked < sending.committed();
        return sending.unacknowledgedBytes() == 0;
    }

    boolean hasSignal() {
        return mustAsk || mustAcknowledge;
    }

    /** Only when all that was committed has been sent. */
    long takeSignal() {
        return Framing.prefix(0, Framing.SIGNAL | flags(mustAsk), receiving.delivered());
    }

    private int flags(boolean asks) {
        mustAsk = false;
        mustAcknowledge = false;
        asked = asks ? sending.committed() : asked;
        return asks ? Framing.ASK : 0;
    }

    private void onPrefix(long prefix) throws ProtocolException {
        acknowledge(Framing.received(prefix, sending.acknowledged()));
        mustAcknowledge |= (prefix & Framing.ASK) != 0;
        ended |= (prefix & Framing.END) != 0;
    }

    /** The peer has received up to this position. Returns whether that is news. */
    boolean acknowledge(long position) throws ProtocolException {
        boolean news = sending.acknowledge(position);
        if (news) {
            window.onAcknowledged(position, clock);
        }
        return news;
    }

    /** Whether the peer has closed the link. */
    boolean hasEnded() {
        return ended;
    }

    void onTick() {
        mustAcknowledge = true;
        timesNextFrame = true;
        window.onTick();
        if (++ticksSinceLarge > IDLE_TICKS_BEFORE_SHRINKING) {
            ticksSinceLarge = 0;
            sending.shrink();
        }
    }

    /** Signals may have been lost with the last connection, and with them the questions that they asked. */
    void onNewConnection() {
        receiving.onBreak();
        window.onNewConnection();
        asked = sending.acknowledged();
        timesNextFrame = true;
        // It shows the peer that the connection works.
        mustAcknowledge = true;
    }
}
