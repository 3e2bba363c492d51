package io.troupe.runner.rank;

import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runtime.TroupeException.Reason;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** The user's program: a class with a {@code main}, and its arguments. */
public record Program(String mainClass, List<String> arguments) {
    /**
     * Runs {@code main} on this thread, from its context class loader. An exception that this or any other thread does
     * not catch is described to {@code report} and then ends the JVM.
     *
     * @param gracePeriod how long shutdown hooks have in that case
     */
    public void run(Consumer<RunnerMessage> report, ToIntFunction<RunnerMessage> statusOf, Duration gracePeriod) {
        Thread main = Thread.currentThread();
        Thread.UncaughtExceptionHandler fail = (thread, thrown) -> {
            if (JvmExit.hasBegun()) {
                failWhileExiting(thread, thrown, thread.equals(main), report);
            } else {
                fail(thread, thrown, report, statusOf, gracePeriod);
            }
        };
        Thread.setDefaultUncaughtExceptionHandler(fail);
        try {
            MainMethod.of(mainClass, main.getContextClassLoader()).invoke(arguments);
        } catch (InvocationTargetException e) {
            fail.uncaughtException(main, e.getTargetException());
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            fail.uncaughtException(main, e);
        }
    }

    private static void fail(
            Thread thread,
            Throwable thrown,
            Consumer<RunnerMessage> report,
            ToIntFunction<RunnerMessage> statusOf,
            Duration gracePeriod) {
        int status = 1;
        try {
            RunnerMessage message = UncaughtExceptions.describe(thread, thrown);
            status = statusOf.applyAsInt(message);
            report.accept(message);
        } finally {
            JvmExit.begin(status, gracePeriod);
        }
    }

    /** A call that fails in a shutdown hook may have lost work. One that is only cut short by the exit is no news. */
    private static void failWhileExiting(
            Thread thread, Throwable thrown, boolean isMain, Consumer<RunnerMessage> report) {
        Optional<Reason> reason = UncaughtExceptions.reason(thrown);
        if (!UncaughtExceptions.isConsequence(thrown) && reason.isPresent()) {
            report.accept(UncaughtExceptions.describe(thread, thrown));
        } else if (reason.isEmpty() || (!isMain && reason.get() != Reason.CLOSED)) {
            thrown.printStackTrace();
        }
    }
}
