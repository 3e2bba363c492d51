package io.troupe.samples.bench;

/**
 * One rank's part in a cell, ready to run.
 *
 * @param call makes the timed call once
 * @param check makes it once more, and throws a {@code CheckFailedException} unless it did its work
 * @param release frees what the calls needed
 */
record Trial(Runnable call, Runnable check, Runnable release) implements AutoCloseable {
    Trial(Runnable call, Runnable check) {
        this(call, check, () -> {});
    }

    Trial releasing(Runnable action) {
        return new Trial(call, check, action);
    }

    @Override
    public void close() {
        release.run();
    }
}
