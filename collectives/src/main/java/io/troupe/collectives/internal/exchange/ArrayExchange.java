package io.troupe.collectives.internal.exchange;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.Phase;
import io.troupe.collectives.internal.engine.PhasedCollective.Plan;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/** An allgather of primitive arrays whose lengths only their owners know. Large ones go straight into their new arrays. */
public final class ArrayExchange {
    private ArrayExchange() {}

    /** {@code A} is a type of primitive array, and {@code asData} describes a whole one. */
    public static <A> Plan<A[]> allgather(CommunicatorHandle communicator, A own, Function<A, Data> asData) {
        Movements movements = communicator.movements();
        Data sent = asData.apply(own);
        SlotTable table = new SlotTable(communicator.channel().size(), 0);
        table.put(movements.rank(), List.of(sent));
        Supplier<Phase<A[]>> rest = () -> {
            A[] all = allocate(
                    own,
                    communicator.channel().size(),
                    rank -> table.size(rank) / sent.type().size());
            List<Data> blocks = Arrays.stream(all).map(asData).toList();
            if (table.overflows()) {
                return Phase.last(movements.allgatherv(sent, blocks), all);
            }
            for (int rank = 0; rank < all.length; rank++) {
                table.get(rank, blocks.get(rank));
            }
            return new Phase.Result<>(all);
        };
        return new Plan<>(
                movements.phased(Kind.ALLGATHER_ARRAYS, 0, Internals.of(sent).element()),
                Phase.run(movements.allgather(Kind.ALLGATHER, null, table.data()), () -> !table.overflows(), rest));
    }

    @SuppressWarnings("unchecked") // They are made from the class of an A.
    private static <A> A[] allocate(A like, int count, IntToLongFunction length) {
        A[] arrays = (A[]) Array.newInstance(like.getClass(), count);
        Class<?> primitive = like.getClass().getComponentType();
        Arrays.setAll(arrays, i -> (A) Array.newInstance(primitive, Math.toIntExact(length.applyAsLong(i))));
        return arrays;
    }
}
