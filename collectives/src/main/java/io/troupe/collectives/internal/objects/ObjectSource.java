package io.troupe.collectives.internal.objects;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import org.jspecify.annotations.Nullable;

/** Where an incoming object is from, for error messages. The call and the communicator are only ever printed. */
public record ObjectSource(Object call, Object communicator, int sender) {
    TroupeException failure(Reason reason, String why, @Nullable Throwable cause) {
        return new TroupeException(
                reason,
                sender,
                call + " on " + communicator + " got no object from rank " + sender + ": " + why,
                cause);
    }
}
