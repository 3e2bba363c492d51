package io.troupe.runner.rank;

import io.troupe.runner.channel.Message;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.function.Consumer;

/** The user's program: a class with a {@code main}, and its arguments. */
public record Program(String mainClass, List<String> arguments) {
    /**
     * Runs {@code main} on this thread, from its context class loader. An exception that this or any other thread does
     * not catch is described to {@code report} and then ends the JVM.
     */
    public void run(Consumer<Message> report) {
        Thread.UncaughtExceptionHandler fail = (thread, thrown) -> fail(thread, thrown, report);
        Thread.setDefaultUncaughtExceptionHandler(fail);
        try {
            MainMethod.of(mainClass, Thread.currentThread().getContextClassLoader())
                    .invoke(arguments);
        } catch (InvocationTargetException e) {
            fail.uncaughtException(Thread.currentThread(), e.getTargetException());
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            fail.uncaughtException(Thread.currentThread(), e);
        }
    }

    private static void fail(Thread thread, Throwable thrown, Consumer<Message> report) {
        if (shuttingDown()) {
            // The status is settled, and exiting from a shutdown hook would block for ever. That Troupe's calls fail
            // now is no news.
            if (!Uncaught.isConsequence(thrown)) {
                thrown.printStackTrace();
            }
            return;
        }
        int status = 1;
        try {
            Message message = Uncaught.describe(thread, thrown);
            status = Uncaught.status(message);
            report.accept(message);
        } finally {
            System.exit(status);
        }
    }

    private static boolean shuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }
}
