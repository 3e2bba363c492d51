package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.twolevel.Teams;
import java.util.Collections;

/** A row of the selection table. It reads only what every rank of a call agrees on. */
record Rule(Ranks ranks, int maxRanks, Measure measure, long maxBytes, String algorithm) {
    enum Ranks {
        ANY,
        POWER_OF_TWO,
        ONE_HOST,
        /** On several hosts, in {@link Teams} that are not all of one rank. */
        NESTED
    }

    /** What {@code maxBytes} limits, where n is {@link Call#agreedBytes()}. */
    enum Measure {
        N,
        N_OVER_P
    }

    boolean covers(Call call) {
        long bytes = measure == Measure.N ? call.agreedBytes() : call.agreedBytes() / call.size();
        return call.size() <= maxRanks
                && bytes <= maxBytes
                && switch (ranks) {
                    case ANY -> true;
                    case POWER_OF_TWO -> Integer.bitCount(call.size()) == 1;
                    case ONE_HOST ->
                        Collections.frequency(
                                        call.place().hosts(),
                                        call.place().hosts().get(0))
                                == call.size();
                    case NESTED -> Teams.nested(call);
                };
    }
}
