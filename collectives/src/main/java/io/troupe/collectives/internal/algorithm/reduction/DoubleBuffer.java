package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.List;

/** Two blocks of scratch space used in turn, so that one can be filled while the other is being sent. */
final class DoubleBuffer {
    private final ScheduleBuilder steps;
    private final List<Block> blocks = new ArrayList<>();
    private int turn;

    DoubleBuffer(ScheduleBuilder steps) {
        this.steps = steps;
    }

    /** No request may be for more bytes than an earlier one, as holds for the segments of a vector. */
    Block next(long bytes) {
        if (blocks.size() < 2) {
            blocks.add(steps.scratch(bytes));
        }
        return blocks.get(turn++ % 2).slice(0, bytes);
    }
}
