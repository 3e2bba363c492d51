package io.troupe.samples.bench;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Calls with many types, layouts, kinds of memory and ops. After them the JIT cannot compile Troupe for {@code
 * double[]} and {@code SUM} alone, as it could not in a large program.
 */
final class MixedWorkload implements Runnable {
    private static final int ITEMS = 64;

    private record Reduction(Data data, Op op) {}

    private final Communicator world;
    private final List<Reduction> reductions = new ArrayList<>();

    MixedWorkload(Communicator world) {
        this.world = world;
        int n = ITEMS * world.size();
        ByteBuffer direct = ByteBuffer.allocateDirect(n * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Datatype scattered = Datatype.indexed(new long[] {1, 2}, new long[] {3, 0}, Datatype.INT);
        List<Data> numbers = List.of(
                Data.of(new byte[n]),
                Data.of(new short[n]),
                Data.of(new int[n]),
                Data.of(new long[n]),
                Data.of(new float[n]),
                Data.of(new double[n]),
                Data.of(new short[n], 0, n, Datatype.FLOAT16),
                Data.of(DoubleBuffer.allocate(n)),
                Data.of(direct, 0, n, Datatype.DOUBLE),
                Data.of(new float[3 * n], 0, n, Datatype.vector(2, 1, 2, Datatype.FLOAT)),
                Data.of(new int[4 * n], 0, n, scattered));
        for (Data data : numbers) {
            add(data, Op.SUM, Op.PROD, Op.MIN, Op.MAX);
        }
        add(Data.of(new int[n]), Op.BAND, Op.BOR, Op.ofInts((left, right) -> right));
        add(Data.of(new long[n]), Op.BXOR, Op.ofLongs(Long::sum).commutative());
        add(Data.of(new double[n]), Op.ofDoubles(Math::max));
        add(Data.of(new boolean[n]), Op.LAND, Op.LOR);
        add(Data.of(new int[2 * n], 0, n, Datatype.INT_INT), Op.MINLOC, Op.MAXLOC);
    }

    private void add(Data data, Op... ops) {
        for (Op op : ops) {
            reductions.add(new Reduction(data, op));
        }
    }

    /** Collective. */
    @Override
    public void run() {
        int root = 0;
        for (Reduction each : reductions) {
            root = (root + 1) % world.size();
            world.allreduce(each.data, each.op);
            world.async().reduceScatterBlock(each.data, each.op).await();
            world.bcast(each.data, root);
            world.alltoall(each.data);
        }
    }
}
