package io.troupe.runner.trace;

/**
 * One call of one rank. Times are nanoseconds of the host's wall clock, which all ranks share.
 *
 * @param number of a collective within its series, or negative
 * @param awaited the rank that it waited for last, or negative
 * @param end of an unfinished call: when the job ended
 */
record Span(
        int rank,
        String kind,
        String on,
        long series,
        long number,
        long bytes,
        int awaited,
        long start,
        long end,
        Outcome outcome) {

    enum Outcome {
        UNFINISHED,
        DONE,
        FAILED
    }
}
