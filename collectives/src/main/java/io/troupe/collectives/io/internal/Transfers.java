package io.troupe.collectives.io.internal;

import java.util.List;
import java.util.Optional;

/** A file's reads and writes, as its own thread does them. */
final class Transfers {
    private final Independent independent;
    private final TwoPhase twoPhase;
    private final Survey survey;

    Transfers(Storage storage, int ranks, int stripeBytes) {
        StripeBuffer buffer = new StripeBuffer(storage);
        this.independent = new Independent(storage, buffer, stripeBytes);
        this.twoPhase = new TwoPhase(buffer, stripeBytes);
        this.survey = new Survey(ranks);
    }

    void alone(Session session, boolean reading, Footprint wanted, Payload payload) {
        session.attempt(() -> independent.transfer(reading, independent.reachable(reading, wanted), payload));
        session.endAlone();
    }

    void together(Session session, boolean reading, Footprint wanted, Payload payload) {
        session.attempt(payload::requireHeld);
        if (reading) {
            // The file's size counts only once every rank's earlier writes are done.
            session.agree();
        }
        Footprint own = session.attempt(() -> independent.reachable(reading, wanted), wanted);
        Optional<List<Footprint>> footprints = survey.take(session, own);
        if (footprints.isPresent()) {
            twoPhase.transfer(session, reading, footprints.orElseThrow(), payload);
        } else {
            session.attempt(() -> independent.transfer(reading, own, payload));
        }
        session.agree();
    }
}
