package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Method;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * An algorithm under the name that configuration knows it by.
 *
 * @param cost its time for a call that it can take
 * @param limit which calls it can take
 */
record Algorithm(String name, Method method, ToDoubleFunction<CostModel> cost, Predicate<CostModel> limit) {
    Algorithm(String name, Method method, ToDoubleFunction<CostModel> cost) {
        this(name, method, cost, call -> true);
    }

    /** For a collective that has no other. */
    Algorithm(String name, Method method) {
        this(name, method, call -> 0);
    }

    Algorithm onlyIf(Predicate<CostModel> condition) {
        return new Algorithm(name, method, cost, condition);
    }

    /** It spends messages or copies to save trips or to spare a port. Within a host it runs only if it is forced. */
    Algorithm forNetworks() {
        return new Algorithm(
                name, method, call -> call.spansHosts() ? cost.applyAsDouble(call) : CostModel.NEVER, limit);
    }

    boolean accepts(CostModel call) {
        return limit.test(call);
    }

    double nanos(CostModel call) {
        return accepts(call) ? cost.applyAsDouble(call) : CostModel.NEVER;
    }
}
