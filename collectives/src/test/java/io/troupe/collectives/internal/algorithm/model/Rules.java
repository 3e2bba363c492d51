package io.troupe.collectives.internal.algorithm.model;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Space;
import io.troupe.collectives.internal.schedule.Step;
import java.util.ArrayList;
import java.util.List;

/** What {@link Step} and {@link Schedule} demand of a single schedule. */
final class Rules {
    private Rules() {}

    static void check(Schedule schedule) {
        for (List<Step> round : schedule.rounds()) {
            require(!round.isEmpty(), "has an empty round", schedule.algorithm());
            List<Block> beingRead = new ArrayList<>();
            List<Block> beingWritten = new ArrayList<>();
            for (Step step : round) {
                Block written = written(step);
                List<Block> reads = reads(step);
                require(written.space() != Space.INPUT, "writes the input", step);
                require(apart(written, beingRead) && apart(written, beingWritten), "writes under a transfer", step);
                for (Block read : reads) {
                    require(apart(read, beingWritten), "reads what is still arriving", step);
                    boolean isOperand = read.equals(written) && !(step instanceof Step.Copy);
                    require(isOperand || !overlap(read, written), "overlaps its own operand", step);
                }
                if (!(step instanceof Step.Copy || step instanceof Step.Reduce)) {
                    beingRead.addAll(reads);
                    beingWritten.add(written);
                }
            }
        }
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

    private static boolean apart(Block block, List<Block> others) {
        for (int i = 0; block.bytes() > 0 && i < others.size(); i++) {
            if (overlap(block, others.get(i))) {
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
