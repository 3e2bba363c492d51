package io.troupe.collectives.io.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** A file's reads and writes, as one of its threads does them, with that thread's buffers. */
final class Transfers {
    final Scratch staging = new Scratch();

    private final Storage storage;
    private final int stripeBytes;
    private final StripeBuffer buffer;
    private final TwoPhase twoPhase;
    private final FootprintExchange exchange;

    Transfers(Storage storage, int ranks, int stripeBytes) {
        this.storage = storage;
        this.stripeBytes = stripeBytes;
        this.buffer = new StripeBuffer(storage);
        this.twoPhase = new TwoPhase(buffer, stripeBytes);
        this.exchange = new FootprintExchange(ranks);
    }

    void alone(CollectiveSteps steps, boolean reading, Footprint wanted, Payload payload) {
        steps.attempt(() -> transferAlone(reading, reachable(reading, wanted), payload));
        steps.endAlone();
    }

    void together(CollectiveSteps steps, boolean reading, Footprint wanted, Payload payload) {
        steps.attempt(payload::requireHeld);
        if (reading) {
            // The file's size counts only once every rank's earlier writes are done.
            steps.agree();
        }
        Footprint own = steps.attempt(() -> reachable(reading, wanted), wanted);
        Optional<List<Footprint>> footprints = exchange.take(steps, own);
        if (footprints.isPresent()) {
            twoPhase.transfer(steps, reading, footprints.orElseThrow(), payload);
        } else {
            steps.attempt(() -> transferAlone(reading, own, payload));
        }
        steps.agree();
    }

    /** The part of a footprint that can be transferred: for a read, what comes before the end of the file. */
    private Footprint reachable(boolean reading, Footprint wanted) throws IOException {
        return reading ? wanted.before(storage.size()) : wanted;
    }

    /** With no help from the other ranks, a stripe at a time. */
    private void transferAlone(boolean reading, Footprint footprint, Payload payload) throws IOException {
        if (!footprint.ascends()) {
            runByRun(reading, footprint, payload);
            return;
        }
        List<Footprint> only = List.of(footprint);
        for (Optional<Stripe> next = Stripe.next(only, 0, stripeBytes); next.isPresent(); ) {
            Stripe stripe = next.orElseThrow();
            if (reading) {
                buffer.read(stripe, payload.room(stripe.bytes()));
                payload.deliver(stripe.bytes());
            } else {
                buffer.write(stripe, payload.take(stripe.bytes()));
            }
            next = Stripe.next(only, stripe.end(), stripeBytes);
        }
    }

    /** A view that doubles back cannot be cut by file offset, so it costs a system call for each run. */
    private void runByRun(boolean reading, Footprint footprint, Payload payload) throws IOException {
        for (long done = 0; done < footprint.bytes(); done += stripeBytes) {
            Footprint part = footprint.part(done, Math.min(footprint.bytes(), done + stripeBytes));
            ByteBuffer packed = reading ? payload.room(part.bytes()) : payload.take(part.bytes());
            try {
                part.visit(0, (offset, length, count, stride, element) -> {
                    for (long run = 0; run < count; run++) {
                        move(reading, packed, (int) length, offset + run * stride);
                    }
                });
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            if (reading) {
                payload.deliver(part.bytes());
            }
        }
    }

    private void move(boolean reading, ByteBuffer packed, int length, long position) {
        ByteBuffer run = packed.slice(packed.position(), length);
        packed.position(packed.position() + length);
        try {
            if (reading) {
                storage.read(run, position);
            } else {
                storage.write(run, position);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
