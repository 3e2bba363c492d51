package io.troupe.runtime.internal.progress;

import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.ExecutorServiceConfigurator;
import akka.dispatch.ExecutorServiceFactory;
import com.typesafe.config.Config;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Gives Akka an executor that only queues mailbox runs, for whichever thread drives {@link Progress}. */
public final class ProgressConfigurator extends ExecutorServiceConfigurator {
    private final String systemName;

    public ProgressConfigurator(Config config, DispatcherPrerequisites prerequisites) {
        super(config, prerequisites);
        systemName = prerequisites.settings().name();
    }

    @Override
    public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threadFactory) {
        return () -> new Queueing(Progress.start(systemName));
    }

    private static final class Queueing extends AbstractExecutorService {
        private final Progress progress;

        Queueing(Progress progress) {
            this.progress = progress;
        }

        @Override
        public void execute(Runnable task) {
            progress.execute(task);
        }

        @Override
        public void shutdown() {
            progress.shutdown();
        }

        @Override
        public List<Runnable> shutdownNow() {
            shutdown();
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return progress.isShutdown();
        }

        @Override
        public boolean isTerminated() {
            return !progress.background().isAlive();
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
            unit.timedJoin(progress.background(), timeout);
            return isTerminated();
        }
    }
}
