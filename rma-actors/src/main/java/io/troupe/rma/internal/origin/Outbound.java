package io.troupe.rma.internal.origin;

import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.protocol.Batch;
import io.troupe.rma.internal.protocol.BatchWriter;
import org.jspecify.annotations.Nullable;

/**
 * The callers' end of the way to one target, where their operations gather. Batches are numbered from 1 as they are
 * sealed. Guarded by the {@link Origin}'s monitor.
 */
final class Outbound {
    final Lane lane;
    final BatchWriter writer = new BatchWriter(this::onSealed);

    private long sealed;
    private long epochsStarted;
    private long lastWithOperations;
    private long lastBorrowing;

    /** Whom the target's refusal of the operation being written goes to, in place of the next flush. */
    private @Nullable Flush request;

    Outbound(Lane lane) {
        this.lane = lane;
    }

    long sealed() {
        return sealed;
    }

    long lastWithOperations() {
        return lastWithOperations;
    }

    /** The last batch that needs the user's memory, sealed now if it was not. */
    long lastBorrowing() {
        if (writer.borrows()) {
            writer.seal();
        }
        return lastBorrowing;
    }

    /** Returns the number of the last batch. */
    long seal() {
        writer.seal();
        return sealed;
    }

    /** Later batches wait for one more post. */
    void startEpoch() {
        writer.seal();
        epochsStarted++;
    }

    /** Writes an operation into batches of its own. */
    void writeFor(Flush owner, Access access) {
        writer.seal();
        request = owner;
        try {
            writer.write(access);
            writer.seal();
        } finally {
            request = null;
        }
    }

    private void onSealed(Batch batch) {
        sealed++;
        if (batch.operations() > 0) {
            lastWithOperations = sealed;
        }
        if (batch.borrows()) {
            lastBorrowing = sealed;
        }
        lane.enqueue(batch, epochsStarted, request);
    }
}
