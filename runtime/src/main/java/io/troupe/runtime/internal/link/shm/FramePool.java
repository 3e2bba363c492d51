package io.troupe.runtime.internal.link.shm;

import static io.troupe.runtime.internal.link.shm.OutboxLayout.PAGE_BYTES;

import io.troupe.runtime.internal.link.Link;
import java.util.ArrayList;
import java.util.List;

/**
 * The pages in which a rank writes its large frames for all the peers on its host. A frame is <i>lent</i> to each peer that is sent
 * it, and its pages are free again when all have read it. Under the progress lock.
 *
 * <p>Pages are taken in turn, so a frame that has been read stays as it was until the next lap. A frame's <i>position</i> counts the
 * pages that were passed before it.
 */
final class FramePool {
    static final long NONE = -1;

    /** A frame starts this far into its page, which puts its payload on a cache line. */
    private static final int FRAME_START = Ring.LINE_BYTES - Link.HEADER_BYTES;

    /** After so many pages a lap ends early if all has been read, so that ranks which share a core find the pool in its cache. */
    private static final int SHORT_LAP_PAGES = 128;

    /** For each page, how many peers have yet to read it. */
    private final int[] readers;

    private final List<Loans> borrowers = new ArrayList<>();
    private int freePages;
    private long cursor;

    /** A shared frame is worth keeping for its later readers, so laps are whole up to here. */
    private long wholeLapsUntil;

    private boolean lentSinceCollection;

    FramePool(int poolBytes) {
        readers = new int[poolBytes / PAGE_BYTES];
        freePages = readers.length;
    }

    static int pagesOf(int frameBytes) {
        return (FRAME_START + frameBytes + PAGE_BYTES - 1) / PAGE_BYTES;
    }

    /** Where in the outbox a frame lies. */
    int offsetOf(long position) {
        return OutboxLayout.POOL_START + pageOf(position) * PAGE_BYTES + FRAME_START;
    }

    int pageOf(long position) {
        return (int) (position % readers.length);
    }

    int freePages() {
        return freePages;
    }

    /** Whether the frame is still as it was written. */
    boolean holds(long position) {
        return cursor <= position + readers.length;
    }

    /** The position of the next so many free pages that lie together, or {@link #NONE}. They stay free until they are lent. */
    long take(int pages) {
        int page = pageOf(cursor);
        if (page >= SHORT_LAP_PAGES && cursor >= wholeLapsUntil && isAllFree()) {
            cursor += readers.length - page;
            page = 0;
        }
        int run = 0;
        for (int passed = 1; pages <= freePages && passed < readers.length + pages; passed++) {
            run = readers[page] == 0 ? run + 1 : 0;
            if (run == pages) {
                cursor += passed;
                return cursor - pages;
            } else if (++page == readers.length) {
                page = 0;
                run = 0;
            }
        }
        return NONE;
    }

    /** The most payload that a frame could have now, which may be none. */
    int longestPayload() {
        int longest = 0;
        int run = 0;
        for (int unread : readers) {
            run = unread == 0 ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        return Math.max(0, longest * PAGE_BYTES - Ring.LINE_BYTES);
    }

    private boolean isAllFree() {
        collect(false);
        return freePages == readers.length;
    }

    void onShared(long position) {
        wholeLapsUntil = Math.max(wholeLapsUntil, position + readers.length);
    }

    void lend(int first, int pages) {
        lentSinceCollection = true;
        int taken = 0;
        for (int page = first; page < first + pages; page++) {
            taken += readers[page]++ == 0 ? 1 : 0;
        }
        freePages -= taken;
    }

    void takeBack(int first, int pages) {
        int freed = 0;
        for (int page = first; page < first + pages; page++) {
            freed += --readers[page] == 0 ? 1 : 0;
        }
        freePages += freed;
    }

    void add(Loans borrower) {
        borrowers.add(borrower);
    }

    /** Takes back all that has been read. Unless it is {@code urgent}, it asks the peers only once after each loan. */
    void collect(boolean urgent) {
        if (urgent || lentSinceCollection) {
            lentSinceCollection = false;
            for (int i = 0; i < borrowers.size(); i++) {
                borrowers.get(i).collect();
            }
        }
    }
}
