package io.troupe.samples.bench;

import com.sun.management.OperatingSystemMXBean;
import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Op;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/**
 * Times a call in batches of back-to-back calls. A batch starts at a barrier and counts as its slowest rank, so all
 * ranks see the same figures and take the same decisions. Every method is collective.
 */
final class Stopwatch {
    private static final int BATCHES = 7;
    private static final double QUIET_SECONDS = 0.4;
    // Akka's timers and the collector keep the other threads from ever being quite still.
    private static final double QUIET_COMPILER_SHARE = 0.1;

    private final Communicator world;
    private final double batchSeconds;
    private final double mostWarmUpSeconds;
    private final OperatingSystemMXBean process = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    Stopwatch(Communicator world, double batchSeconds, double mostWarmUpSeconds) {
        this.world = world;
        this.batchSeconds = batchSeconds;
        this.mostWarmUpSeconds = mostWarmUpSeconds;
    }

    /** The time of one call in the median batch, after a warm-up. */
    double medianMicroseconds(Runnable call) {
        warmUp(call);
        long calls = 1;
        batch(call, 2);
        while (batch(call, calls) < batchSeconds) {
            calls *= 2;
        }
        double[] each = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            each[i] = batch(call, calls) / (double) calls * 1e6;
        }
        Arrays.sort(each);
        return each[BATCHES / 2];
    }

    /** Repeats a call until no rank's JIT has had work for a while, or the time for a warm-up is over. */
    void warmUp(Runnable call) {
        long calls = 1;
        double total = 0;
        double quiet = 0;
        double compiledBefore = compilerSeconds();
        double cores = Math.min(1, (double) Runtime.getRuntime().availableProcessors() / world.size());
        while (quiet < QUIET_SECONDS && total < mostWarmUpSeconds) {
            double seconds = batch(call, calls);
            total += seconds;
            quiet += seconds;
            if (seconds < batchSeconds) {
                calls *= 2;
            }
            double compiled = compilerSeconds();
            if (largest(compiled - compiledBefore) > QUIET_COMPILER_SHARE * QUIET_SECONDS * cores) {
                compiledBefore = compiled;
                quiet = 0;
            }
        }
    }

    /** The time of all other threads. The JIT's own counter stands still until a long compilation has ended. */
    private double compilerSeconds() {
        return (double) (process.getProcessCpuTime() - threads.getCurrentThreadCpuTime()) / 1e9;
    }

    private double batch(Runnable call, long calls) {
        world.barrier();
        long start = System.nanoTime();
        for (long i = 0; i < calls; i++) {
            call.run();
        }
        return largest((double) (System.nanoTime() - start) / 1e9);
    }

    private double largest(double own) {
        double[] value = {own};
        world.allreduce(value, Op.MAX);
        return value[0];
    }
}
