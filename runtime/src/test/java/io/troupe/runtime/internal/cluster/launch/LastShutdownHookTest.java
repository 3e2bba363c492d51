package io.troupe.runtime.internal.cluster.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs hooks as the JVM does: it starts them all, and then joins them all. */
class LastShutdownHookTest {
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> testEnded = new CompletableFuture<>();

    @AfterEach
    void releaseThreads() {
        testEnded.complete(null);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void itActsAfterTheOtherHooksAndIgnoresOtherThreads(int place) throws InterruptedException {
        actsLast(place, Thread::new);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void theHooksAndTheThreadThatExitsMayBeVirtual(int place)
            throws ReflectiveOperationException, InterruptedException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        actsLast(place, (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
    }

    private void actsLast(int place, ThreadFactory threads) throws InterruptedException {
        threads.newThread(testEnded::join).start();
        Thread last = new LastShutdownHook(() -> true, () -> events.add("last"));
        Runnable checkpoint = () -> {
            // The delay is time for it to act too soon, if it would.
            await().pollDelay(Duration.ofMillis(200)).until(() -> last.getState() != Thread.State.NEW);
            threads.newThread(testEnded::join).start();
            events.add("hook");
        };
        List<Thread> hooks = new ArrayList<>(List.of(threads.newThread(checkpoint), threads.newThread(checkpoint)));
        hooks.add(place, last);

        Thread exiting = threads.newThread(() -> runAsHooks(hooks));
        exiting.start();
        exiting.join();

        assertThat(events).containsExactly("hook", "hook", "last");
    }

    @Test
    void itNeedNotWait() {
        Thread last = new LastShutdownHook(() -> false, () -> testEnded.complete(null));

        runAsHooks(List.of(new Thread(testEnded::join), last));

        assertThat(testEnded).isDone();
    }

    private static void runAsHooks(List<Thread> hooks) {
        hooks.forEach(Thread::start);
        assertThatNoException().isThrownBy(() -> {
            for (Thread hook : hooks) {
                hook.join();
            }
        });
    }
}
