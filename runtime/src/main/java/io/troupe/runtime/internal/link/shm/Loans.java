package io.troupe.runtime.internal.link.shm;

/**
 * The frames of a {@link FramePool} that one peer has been sent and has yet to read. It may hold no more pages than stay free, so
 * that one which has stopped reading leaves room for the others. Under the progress lock.
 */
final class Loans {
    private final FramePool pool;
    private final RingWriter ring;

    // A circular queue: where the ring's reader is once it has read each frame, and the frame's pages.
    private final long[] ends;
    private final int[] firstPages;
    private final int[] pageCounts;
    private int oldest;
    private int count;
    private int heldPages;
    private boolean listed;

    /** The ring has so many slots, a power of two. */
    Loans(FramePool pool, RingWriter ring, int slots) {
        this.pool = pool;
        this.ring = ring;
        this.ends = new long[slots];
        this.firstPages = new int[slots];
        this.pageCounts = new int[slots];
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** The position of room for a frame, or {@link FramePool#NONE}. */
    long take(int pages) {
        long position = mayHold(pages) ? pool.take(pages) : FramePool.NONE;
        if (position == FramePool.NONE) {
            collect();
            pool.collect(isEmpty());
            position = mayHold(pages) ? pool.take(pages) : FramePool.NONE;
        }
        return position;
    }

    boolean mayHold(int pages) {
        if (count == ends.length || heldPages + pages > pool.freePages()) {
            collect();
        }
        return isEmpty() || heldPages + pages <= pool.freePages();
    }

    /** For the frame that the ring's latest slot refers to. */
    void add(long position, int pages) {
        if (!listed) {
            listed = true;
            pool.add(this);
        }
        int at = (oldest + count++) & (ends.length - 1);
        ends[at] = ring.position();
        firstPages[at] = pool.pageOf(position);
        pageCounts[at] = pages;
        heldPages += pages;
        pool.lend(firstPages[at], pages);
    }

    /** Gives back what the peer has read. */
    void collect() {
        if (count > 0) {
            giveBackUpTo(ring.readerPosition());
        }
    }

    /** For a peer that has said that it reads no more. One that only seems dead keeps what it has. */
    void cancel() {
        giveBackUpTo(Long.MAX_VALUE);
    }

    private void giveBackUpTo(long read) {
        for (; count > 0 && ends[oldest] <= read; count--) {
            pool.takeBack(firstPages[oldest], pageCounts[oldest]);
            heldPages -= pageCounts[oldest];
            oldest = (oldest + 1) & (ends.length - 1);
        }
    }
}
