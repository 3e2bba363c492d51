package io.troupe.samples.bench;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Op;
import io.troupe.rma.Target;
import io.troupe.rma.Window;

/** The one-sided benchmarks. Each rank adds to the next rank's window and flushes, all in one epoch. */
final class WindowTrials {
    private final Communicator world;
    private final Operands arrays;
    private final Operands exposed;
    private final Window window;
    private final int next;
    private final Target target;

    /** Collective. */
    WindowTrials(Communicator world, Cell cell) {
        this.world = world;
        this.arrays = new Operands(cell, world.rank(), 1, 1);
        this.exposed = new Operands(cell, world.rank(), 0, 1);
        this.window = Window.allocate(world, exposed.out.bytes(), Double.BYTES);
        this.next = (world.rank() + 1) % world.size();
        this.target = Target.at(next, 0);
        window.lockAll();
    }

    Trial fetchAndOp() {
        Runnable call = () -> {
            window.fetchAndOp(arrays.in, arrays.out, target, Op.SUM);
            window.flush(next);
        };
        Runnable check = () -> {
            checkSum(call);
            arrays.requireOutput(i -> Operands.value(world.rank(), i));
        };
        return new Trial(call, check, window::close);
    }

    Trial accumulate() {
        Runnable call = () -> {
            window.accumulate(arrays.in, target, Op.SUM);
            window.flush(next);
        };
        return new Trial(call, () -> checkSum(call), window::close);
    }

    /** Puts the input in the next rank's window, where the call must double it. */
    private void checkSum(Runnable call) {
        window.put(arrays.in, target);
        window.flush(next);
        call.run();
        window.unlockAll();
        window.closingFence();
        exposed.out.unpack(window.memory(), 0);
        int previous = Math.floorMod(world.rank() - 1, world.size());
        exposed.requireOutput(i -> 2 * Operands.value(previous, i));
    }
}
