package io.troupe.runner.job;

/** Starts the runner's threads, none of which may keep it alive. */
final class Daemons {
    private Daemons() {}

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
