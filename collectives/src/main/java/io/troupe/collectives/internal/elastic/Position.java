package io.troupe.collectives.internal.elastic;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a member is in the loop, as it tells the others when a world forms.
 *
 * @param step the first whose total it lacks, or negative if it has no state
 * @param sum that of {@code step}, if its program has begun it
 * @param lastSum that of the step before, if it still has the total
 * @param startStep the step of the state that it can start the loop from, or negative
 * @param shards those that it has been dealt for {@code step}
 */
record Position(
        long step,
        Activity activity,
        @Nullable Sum sum,
        @Nullable Sum lastSum,
        long startStep,
        BitSet shards) {

    /** What the member's program is doing. Only the world that it is told in can end the first two. */
    enum Activity {
        /** It is waiting for the others' state. */
        WAITS,
        SUMS,
        /** Its own code is running. */
        OTHER
    }

    private static final int FIXED_WORDS = 3 + 2 * Sum.WORDS;
    private static final List<Activity> ACTIVITIES = List.of(Activity.values());

    boolean hasTotal() {
        return lastSum != null;
    }

    private static int words(int shardCount) {
        return FIXED_WORDS + (shardCount + Long.SIZE - 1) / Long.SIZE;
    }

    long[] encode(int shardCount) {
        long[] words = Stream.of(
                        LongStream.of(step, ACTIVITIES.indexOf(activity), startStep),
                        Sum.encode(sum),
                        Sum.encode(lastSum),
                        LongStream.of(shards.toLongArray()))
                .flatMapToLong(Function.identity())
                .toArray();
        return Arrays.copyOf(words, words(shardCount));
    }

    /** Those of all members, from their encodings laid end to end. */
    static List<Position> decode(long[] all, int shardCount) {
        int words = words(shardCount);
        return IntStream.iterate(0, at -> at < all.length, at -> at + words)
                .mapToObj(at -> new Position(
                        all[at],
                        ACTIVITIES.get((int) all[at + 1]),
                        Sum.decode(all, at + 3),
                        Sum.decode(all, at + 3 + Sum.WORDS),
                        all[at + 2],
                        BitSet.valueOf(Arrays.copyOfRange(all, at + FIXED_WORDS, at + words))))
                .toList();
    }

    /** Says which members differ in their sums of some step, if any do. */
    static Optional<String> difference(List<Position> positions, IntFunction<String> names) {
        record Made(int rank, Sum sum) {}
        Map<Long, Made> firstOfStep = new HashMap<>();
        for (int rank = 0; rank < positions.size(); rank++) {
            Position position = positions.get(rank);
            for (long step = position.step - 1; step <= position.step; step++) {
                Sum sum = step == position.step ? position.sum : position.lastSum;
                Made first = sum == null ? null : firstOfStep.putIfAbsent(step, new Made(rank, sum));
                if (sum != null && first != null && !first.sum.equals(sum)) {
                    return Optional.of("at step " + step + ", "
                            + first.sum.difference(names.apply(first.rank), sum, names.apply(rank)));
                }
            }
        }
        return Optional.empty();
    }
}
