package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.twolevel.Teams;

/**
 * A row of the selection table. It reads only what every rank of a call agrees on.
 *
 * @param maxBytes the limit on {@link Call#agreedBytes()}
 */
record Rule(Ranks ranks, int maxRanks, long maxBytes, String algorithm) {
    enum Ranks {
        ANY,
        POWER_OF_TWO,
        /** On several hosts, some of which run more than one. */
        NESTED
    }

    boolean covers(Call call) {
        return call.size() <= maxRanks
                && call.agreedBytes() <= maxBytes
                && switch (ranks) {
                    case ANY -> true;
                    case POWER_OF_TWO -> Integer.bitCount(call.size()) == 1;
                    case NESTED -> Teams.nested(call);
                };
    }
}
