package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Method;

/**
 * An algorithm under the name that configuration and the selection table know it by.
 *
 * @param needsCommutativeOp whether it combines operands out of rank order
 * @param maxRanks the most ranks that it can take
 */
record Algorithm(String name, Method method, boolean needsCommutativeOp, int maxRanks) {
    Algorithm(String name, Method method) {
        this(name, method, false, Integer.MAX_VALUE);
    }

    boolean accepts(Call call) {
        return call.size() <= maxRanks && (!needsCommutativeOp || call.shape().commutative());
    }
}
