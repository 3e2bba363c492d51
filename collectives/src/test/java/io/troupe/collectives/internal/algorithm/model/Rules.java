package io.troupe.collectives.internal.algorithm.model;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Space;
import io.troupe.collectives.internal.schedule.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What {@link Step} and {@link Schedule} demand of a single schedule. */
public final class Rules {
    private Rules() {}

    static void check(Schedule schedule) {
        Deque<Block> beingRead = new ArrayDeque<>();
        Deque<Block> beingWritten = new ArrayDeque<>();
        for (Step step : schedule.steps()) {
            while (step instanceof Step.Await await && beingRead.size() > await.exceptLatest()) {
                beingRead.remove();
                beingWritten.remove();
            }
            Block written = written(step);
            List<Block> reads = reads(step);
            require(written.space() != Space.INPUT, "writes the input", step);
            require(apart(written, beingRead) && apart(written, beingWritten), "writes under a transfer", step);
            for (Block read : reads) {
                require(apart(read, beingWritten), "reads what is still arriving", step);
                boolean isOperand = read.equals(written) && !(step instanceof Step.Copy);
                require(isOperand || !overlap(read, written), "overlaps its own operand", step);
            }
            if (isTransfer(step)) {
                beingRead.add(reads.isEmpty() ? Block.EMPTY : reads.get(0));
                beingWritten.add(written);
            }
        }
        require(beingRead.isEmpty(), "ends with a transfer under way", schedule.algorithm());
    }

    public static boolean isTransfer(Step step) {
        return step instanceof Step.Send || step instanceof Step.Receive || step instanceof Step.ReceiveReduce;
    }

    static Block written(Step step) {
        if (step instanceof Step.Receive receive) {
            return receive.into();
        } else if (step instanceof Step.ReceiveReduce receive) {
            return receive.into();
        } else if (step instanceof Step.Reduce reduce) {
            return reduce.into();
        }
        return step instanceof Step.Copy copy ? copy.into() : Block.EMPTY;
    }

    static void require(boolean holds, String otherwise, Object subject) {
        if (!holds) {
            throw new AssertionError(subject + " " + otherwise);
        }
    }

    private static List<Block> reads(Step step) {
        if (step instanceof Step.Send send) {
            return List.of(send.from());
        } else if (step instanceof Step.ReceiveReduce receive) {
            return List.of(receive.local());
        } else if (step instanceof Step.Reduce reduce) {
            return List.of(reduce.left(), reduce.right());
        }
        return step instanceof Step.Copy copy ? List.of(copy.from()) : List.of();
    }

    private static boolean apart(Block block, Deque<Block> others) {
        if (block.bytes() == 0) {
            return true;
        }
        for (Block other : others) {
            if (overlap(block, other)) {
                return false;
            }
        }
        return true;
    }

    private static boolean overlap(Block a, Block b) {
        return a.space() == b.space()
                && Math.max(a.offset(), b.offset()) < Math.min(a.offset() + a.bytes(), b.offset() + b.bytes());
    }
}
