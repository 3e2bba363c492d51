package io.troupe.runner.jvm;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.Target;
import io.troupe.rma.Window;
import io.troupe.runtime.PersistentRequest;

/** The job whose classes go into the archive. It makes the usual calls, so that a program's first ones find their classes there. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) {
        try (Communicator world = Troupe.init()) {
            for (int count : new int[] {1, 1000, 100_000}) {
                collectives(world, count);
                messages(world, count);
            }
            world.objects().allgather("text");
            try (Communicator copy = world.dup();
                    Window window = Window.allocate(copy, Long.BYTES, Long.BYTES)) {
                window.fence();
                window.accumulate(Data.of(new long[1]), Target.at(0, 0), Op.SUM);
                window.closingFence();
            }
        }
    }

    private static void collectives(Communicator world, int count) {
        Data own = Data.of(new double[count]);
        Data all = Data.of(new double[count * world.size()]);
        world.barrier();
        world.bcast(own, 0);
        world.gather(own, all, 0);
        world.scatter(all, own, 0);
        world.allgather(own, all);
        world.alltoall(all);
        world.reduce(own, Op.SUM, 0);
        world.allreduce(own, Op.SUM);
        world.reduceScatterBlock(all, own, Op.SUM);
        world.async().scan(own, Op.MAX).await();
        try (PersistentRequest sum = world.persistent().allreduce(new long[count], Op.SUM)) {
            sum.start().await();
        }
    }

    private static void messages(Communicator world, int count) {
        int next = (world.rank() + 1) % world.size();
        world.sendReceive(Data.of(new int[count]), next, 0, Data.of(new int[count]), Communicator.ANY_SOURCE, 0);
    }
}
