package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.function.Executable;

/** Assertions about calls that fail. */
final class Failures {
    private Failures() {}

    static AbstractThrowableAssert<?, TroupeException> assertFails(Reason reason, Executable call) {
        TroupeException thrown = assertThrows(TroupeException.class, call);
        assertThat(thrown.reason()).as(thrown.getMessage()).isEqualTo(reason);
        return assertThat(thrown);
    }

    static void assertStillUsable(Communicator world) {
        int[] ones = {1};
        world.allreduce(ones, Op.SUM);
        assertThat(ones).containsExactly(world.size());
    }
}
