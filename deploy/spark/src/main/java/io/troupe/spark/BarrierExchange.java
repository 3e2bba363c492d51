package io.troupe.spark;

import io.troupe.collectives.Troupe;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Spark's barrier as an exchange.
 *
 * <p>Spark 3.5 and 4.0 sleep for a whole second before they look for the driver's answer, and take an interrupt of that
 * sleep as a cue to look now. So another thread {@linkplain #hurry hurries} the one that waits. It interrupts nothing but
 * that sleep, so a Spark that waits in another way is left alone.
 */
final class BarrierExchange implements Troupe.Exchange {
    private final BarrierTaskContext task;
    private @Nullable Thread waiting;

    BarrierExchange(BarrierTaskContext task) {
        this.task = task;
    }

    @Override
    public List<String> allgather(String mine) {
        setWaiting(Thread.currentThread());
        try {
            return List.of(task.allGather(mine));
        } finally {
            setWaiting(null);
            // The sleep may have ended by itself just before it was interrupted.
            Thread.interrupted();
        }
    }

    private synchronized void setWaiting(@Nullable Thread thread) {
        waiting = thread;
    }

    synchronized void hurry() {
        if (waiting != null && waiting.getState() == Thread.State.TIMED_WAITING && sleepsInBarrier(waiting)) {
            waiting.interrupt();
        }
    }

    private static boolean sleepsInBarrier(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .map(StackTraceElement::getClassName)
                .dropWhile(Thread.class.getName()::equals)
                .limit(1)
                .anyMatch(BarrierTaskContext.class.getName()::equals);
    }
}
