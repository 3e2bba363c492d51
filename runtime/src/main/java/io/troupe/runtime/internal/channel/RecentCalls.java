package io.troupe.runtime.internal.channel;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last few calls that a rank finished. Noting one allocates nothing and keeps none of the user's memory. */
public final class RecentCalls {
    private static final int KEPT = 4;

    /** A finished call, such as "bcast #411". */
    public record Call(String name, String channel, long endedNanos) {}

    /** What it takes to name a channel's calls. The channel itself may lead to a window's memory. */
    record Source(String name, Signature.Names names) {}

    private static final class Entry {
        @Nullable
        Source source;

        String kind = "";
        long turnCall;
        long number;
        long endedNanos;

        Stream<Call> call() {
            return Stream.ofNullable(source).map(on -> new Call(name(on), on.name(), endedNanos));
        }

        private String name(Source on) {
            return (turnCall == 0 ? kind : on.names().name(new Signature(turnCall, 0)))
                    + (number < 0 ? "" : " #" + number);
        }
    }

    private final Entry[] entries = Stream.generate(Entry::new).limit(KEPT).toArray(Entry[]::new);
    private long count;

    // A reference is stored only if it changes, which spares the collector's write barrier.
    @SuppressWarnings("ReferenceEquality")
    void add(ChannelOperation call, Source source, long nowNanos) {
        Entry entry = entries[(int) count++ & (KEPT - 1)];
        if (entry.source != source) {
            entry.source = source;
        }
        if (call instanceof Turn turn) {
            entry.turnCall = turn.signature().call();
            entry.number = turn.number();
        } else {
            String kind = call.kind();
            if (entry.kind != kind) {
                entry.kind = kind;
            }
            entry.turnCall = 0;
            entry.number = -1;
        }
        entry.endedNanos = nowNanos;
    }

    /** The latest first. */
    public List<Call> list() {
        return LongStream.rangeClosed(1, KEPT)
                .mapToObj(back -> entries[(int) (count - back) & (KEPT - 1)])
                .flatMap(Entry::call)
                .toList();
    }
}
