package io.troupe.collectives.internal.call;

import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.op.Operator;
import io.troupe.datatypes.internal.op.Reducer;
import io.troupe.datatypes.internal.view.View;
import java.util.List;

/** The arguments of an elastic loop's collectives, whose memory is the loop's own. */
public final class LoopCalls {

    private LoopCalls() {}

    /** Ranks that differ in {@code stateHash} are in different calls. */
    public static Arguments sum(List<View> parts, View total, long stateHash) {
        Operator sum = Internals.of(Op.SUM);
        Reducer reducer = sum.bind(total.layout());
        return new Arguments(
                Kind.SUM,
                Signatures.of(Kind.SUM, 0, null, total.element(), total.bytes(), stateHash),
                new Shape(Collective.ALLREDUCE, 0, total.bytes(), Sizes.NONE, Sizes.NONE, reducer.unit(), false, false),
                Region.ofBlocks(parts.toArray(View[]::new)),
                Region.of(total),
                total.element(),
                reducer,
                false);
    }

    /** From rank 0. */
    public static Arguments bcast(View data) {
        return new Arguments(
                Kind.BCAST,
                Signatures.of(Kind.BCAST, 0, null, data.element(), data.bytes(), 0),
                new Shape(Collective.BCAST, 0, data.bytes(), Sizes.NONE, Sizes.NONE, 1, true, false),
                Region.EMPTY,
                Region.of(data),
                data.element(),
                null,
                false);
    }
}
