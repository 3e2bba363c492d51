package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Method;

/**
 * An algorithm under the name that configuration and the selection table know it by.
 *
 * @param needsCommutativeOp whether it combines operands out of rank order
 */
record Algorithm(String name, Method method, boolean needsCommutativeOp) {
    Algorithm(String name, Method method) {
        this(name, method, false);
    }

    boolean accepts(Call call) {
        return !needsCommutativeOp || call.shape().commutative();
    }
}
