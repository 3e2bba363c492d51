package io.troupe.runtime.internal.request;

import java.util.List;
import java.util.function.BooleanSupplier;

/** The condition that one of some calls has ended. A stall report can see into it, as it cannot into a lambda. */
public record AnyOf(List<Operation> operations) implements BooleanSupplier {
    @Override
    public boolean getAsBoolean() {
        for (Operation operation : operations) {
            if (operation.isDone()) {
                return true;
            }
        }
        return false;
    }
}
