package io.troupe.collectives.internal.algorithm.pattern;

import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/** The body of an algorithm: a pure function that adds one rank's steps for a call. */
@FunctionalInterface
public interface Method {
    void plan(ScheduleBuilder steps, Call call);
}
