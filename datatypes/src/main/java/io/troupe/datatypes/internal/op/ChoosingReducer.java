package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.view.View;

/** Takes one operand as it is: the right for REPLACE, the left for NO_OP. */
record ChoosingReducer(long unit, boolean takesRight) implements Reducer {
    @Override
    public void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        View chosen = takesRight ? right : left;
        long chosenAt = takesRight ? rightAt : leftAt;
        if (chosen != into || chosenAt != intoAt) {
            View.copy(chosen, chosenAt, into, intoAt, bytes);
        }
    }
}
