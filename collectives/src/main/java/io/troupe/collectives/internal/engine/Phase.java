package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Space;
import io.troupe.collectives.internal.schedule.Step;
import io.troupe.datatypes.Data;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@link PhasedCollective} does next: run a schedule, or return its result. */
public sealed interface Phase<T extends @Nullable Object> {
    record Result<T extends @Nullable Object>(T value) implements Phase<T> {}

    /**
     * One schedule, and what follows it.
     *
     * @param steps if not empty, they run on the arguments' memory in place of a planned schedule
     * @param isLast whether the call has ended when the schedule has; asked then, under the progress lock
     * @param next runs outside the lock, so it may run the user's code. After the last schedule it gives the result.
     */
    record Run<T extends @Nullable Object>(
            Arguments arguments, List<Step> steps, BooleanSupplier isLast, Supplier<Phase<T>> next)
            implements Phase<T> {}

    static <T extends @Nullable Object> Run<T> run(
            Arguments arguments, BooleanSupplier isLast, Supplier<Phase<T>> next) {
        return new Run<>(arguments, List.of(), isLast, next);
    }

    static <T extends @Nullable Object> Run<T> run(Arguments arguments, Supplier<Phase<T>> next) {
        return run(arguments, () -> false, next);
    }

    static <T extends @Nullable Object> Run<T> last(Arguments arguments, T result) {
        return run(arguments, () -> true, () -> new Result<>(result));
    }

    /** One message, for which no third rank waits. Both of its ranks must know its size. */
    static <T extends @Nullable Object> Run<T> message(
            Movements movements, int from, int to, Data data, Supplier<Phase<T>> next) {
        Block whole = new Block(Space.OUTPUT, 0, data.bytes());
        Step transfer = movements.rank() == from ? new Step.Send(whole, to) : new Step.Receive(whole, from);
        return new Run<>(movements.bcast(data, from), List.of(transfer, new Step.Await(0)), () -> false, next);
    }
}
