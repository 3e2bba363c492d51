package io.troupe.samples.conformance;

import io.troupe.runtime.TroupeException;

/** How a case went on one rank. */
record Verdict(int rank, Outcome outcome, String detail) {
    /** In the order in which they explain a failure. */
    enum Outcome {
        FAILED,
        TIMED_OUT,
        /** It failed only because another rank did. */
        FOLLOWED,
        PASSED
    }

    static Verdict of(int rank, Findings findings) {
        return findings.first()
                .map(wrong -> new Verdict(rank, Outcome.FAILED, wrong))
                .orElse(new Verdict(rank, Outcome.PASSED, ""));
    }

    static Verdict of(int rank, Throwable thrown) {
        if (thrown instanceof TroupeException failure) {
            boolean followed =
                    switch (failure.reason()) {
                        case RANK_LEFT, PEER_FAILED, REVOKED -> true;
                        default -> false;
                    };
            return new Verdict(rank, followed ? Outcome.FOLLOWED : Outcome.FAILED, String.valueOf(thrown.getMessage()));
        }
        boolean refused = thrown instanceof IllegalArgumentException;
        return new Verdict(rank, Outcome.FAILED, refused ? String.valueOf(thrown.getMessage()) : thrown.toString());
    }
}
