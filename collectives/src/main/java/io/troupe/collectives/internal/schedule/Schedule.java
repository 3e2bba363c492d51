package io.troupe.collectives.internal.schedule;

import java.util.List;

/**
 * One rank's part in one collective. A round's steps are issued in order. Copies and reductions happen at once; sends
 * and receives read and write their blocks at any time until the round ends, which is when all of them are done.
 */
public record Schedule(String algorithm, List<List<Step>> rounds, long scratchBytes) {}
