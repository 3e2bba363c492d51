package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.view.View;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** One of the types of array that a loop can sum. */
public record Vectors<A>(IntFunction<A> maker, Function<A, Data> data, Consumer<A> zero) {

    public static final Vectors<double[]> DOUBLES =
            new Vectors<>(double[]::new, Data::of, part -> Arrays.fill(part, 0));
    public static final Vectors<float[]> FLOATS = new Vectors<>(float[]::new, Data::of, part -> Arrays.fill(part, 0));
    public static final Vectors<long[]> LONGS = new Vectors<>(long[]::new, Data::of, part -> Arrays.fill(part, 0));

    View view(A array) {
        return Internals.of(data.apply(array));
    }
}
