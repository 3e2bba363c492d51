package io.troupe.samples.bench;

import static io.troupe.samples.bench.Operands.sum;
import static io.troupe.samples.bench.Operands.value;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.samples.CheckFailedException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** What each benchmark calls, and what it must leave behind. */
final class Trials {
    private static final int TAG = 0;
    private static final Duration LATE_ENTRY = Duration.ofMillis(20);

    private final Communicator world;
    private final Cell cell;
    private final int rank;
    private final int ranks;
    private final int n;

    private Trials(Communicator world, Cell cell) {
        this.world = world;
        this.cell = cell;
        this.rank = world.rank();
        this.ranks = world.size();
        this.n = cell.doubles();
    }

    /** Collective. */
    static Trial prepare(Communicator world, Cell cell) {
        Trials trials = new Trials(world, cell);
        return switch (cell.benchmark()) {
            case PINGPONG -> trials.pingpong();
            case BARRIER -> new Trial(world::barrier, trials::checkBarrier);
            case BCAST -> trials.bcast();
            case ALLREDUCE -> trials.allreduce();
            case ALLREDUCE_INIT -> trials.persistentAllreduce();
            case ALLGATHER -> trials.allgather();
            case ALLTOALL -> trials.alltoall();
            case REDUCE_SCATTER -> trials.reduceScatter();
            case PACK_VECTOR -> trials.packVector();
            case FETCH_AND_OP -> new WindowTrials(world, cell).fetchAndOp();
            case LOOP_STEP -> LoopTrial.of(world, cell);
            case ACCUMULATE -> new WindowTrials(world, cell).accumulate();
        };
    }

    private Operands operands(int inBlocks, int outBlocks) {
        return new Operands(cell, rank, inBlocks, outBlocks);
    }

    private Trial pingpong() {
        if (rank > 1) {
            return new Trial(() -> {}, () -> {});
        }
        Operands arrays = operands(1, 1);
        if (rank == 0) {
            return arrays.expecting(i -> value(1, i), () -> {
                world.send(arrays.in, 1, TAG);
                world.receive(arrays.out, 1, TAG);
            });
        }
        return arrays.expecting(i -> value(0, i), () -> {
            world.receive(arrays.out, 0, TAG);
            world.send(arrays.in, 0, TAG);
        });
    }

    /** Rank 0 enters late, and by then must not have heard that another rank has left. */
    private void checkBarrier() {
        if (rank > 0) {
            world.barrier();
            world.send(Data.EMPTY, 0, TAG);
            return;
        }
        LockSupport.parkNanos(LATE_ENTRY.toNanos());
        if (world.tryProbe(Communicator.ANY_SOURCE, TAG).isPresent()) {
            throw new CheckFailedException("bench: a rank left " + cell + " before rank 0 had entered it");
        }
        world.barrier();
        for (int source = 1; source < ranks; source++) {
            world.receive(Data.EMPTY, source, TAG);
        }
    }

    private Trial bcast() {
        Operands arrays = rank == 0 ? operands(1, 0) : operands(0, 1);
        Data data = rank == 0 ? arrays.in : arrays.out;
        return arrays.expecting(i -> value(0, i), () -> world.bcast(data, 0));
    }

    private Trial allreduce() {
        Operands arrays = operands(1, 1);
        return arrays.expecting(i -> sum(ranks, i), () -> world.allreduce(arrays.in, arrays.out, Op.SUM));
    }

    private Trial persistentAllreduce() {
        Operands arrays = operands(1, 1);
        PersistentRequest request = world.persistent().allreduce(arrays.in, arrays.out, Op.SUM);
        return arrays.expecting(i -> sum(ranks, i), () -> request.start().await())
                .releasing(request::close);
    }

    private Trial allgather() {
        Operands arrays = operands(1, ranks);
        return arrays.expecting(i -> value(i / n, i % n), () -> world.allgather(arrays.in, arrays.out));
    }

    private Trial alltoall() {
        Operands arrays = operands(ranks, ranks);
        return arrays.expecting(i -> value(i / n, rank * n + i % n), () -> world.alltoall(arrays.in, arrays.out));
    }

    private Trial reduceScatter() {
        Operands arrays = operands(ranks, 1);
        return arrays.expecting(
                i -> sum(ranks, rank * n + i), () -> world.reduceScatterBlock(arrays.in, arrays.out, Op.SUM));
    }

    private Trial packVector() {
        Operands arrays = operands(2, 1);
        Data everyOther = arrays.in.at(0, 1, Datatype.vector(n, 1, 2, Datatype.DOUBLE));
        return arrays.expecting(i -> value(rank, 2 * i), () -> everyOther.pack(arrays.out, 0));
    }
}
