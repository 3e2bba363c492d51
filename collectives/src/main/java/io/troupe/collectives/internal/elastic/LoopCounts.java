package io.troupe.collectives.internal.elastic;

import java.util.concurrent.atomic.AtomicLong;

/** What any thread may read of a member, and keep without keeping its memory. The step is negative until it has joined. */
public record LoopCounts(AtomicLong step, AtomicLong members, AtomicLong tasks, AtomicLong restores) {

    LoopCounts() {
        this(new AtomicLong(-1), new AtomicLong(1), new AtomicLong(), new AtomicLong());
    }
}
