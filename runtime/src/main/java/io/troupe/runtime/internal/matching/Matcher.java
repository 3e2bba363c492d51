package io.troupe.runtime.internal.matching;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MPI's matching rule, in constant time however many are waiting: a message takes the oldest receive that fits it, and
 * a receive the oldest message. A message fits four patterns, so it is filed, or looked up, under each.
 *
 * @param <R> a posted receive
 * @param <M> a message
 */
public final class Matcher<R, M> {
    /** As a receive's source or tag. */
    public static final int ANY = -1;

    private final KeyedQueues<Posting> receives = new KeyedQueues<>();
    private final KeyedQueues<Waiting> messages = new KeyedQueues<>();
    private long posts;
    private int wildcards;
    private int held;

    /** A receive's place among those that no message has matched. Any thread may make one, and it can be posted many times. */
    public final class Posting {
        private final R receive;
        private final boolean wildcard;
        private final KeyedQueues.Entry<Posting> entry;
        private long order;
        private boolean posted;

        public Posting(int source, int tag, R receive) {
            this.receive = receive;
            this.wildcard = source == ANY || tag == ANY;
            this.entry = new KeyedQueues.Entry<>(key(source, tag), this);
        }

        public R receive() {
            return receive;
        }

        public boolean isPosted() {
            return posted;
        }

        public void post() {
            posted = true;
            order = posts++;
            receives.add(entry);
            wildcards += wildcard ? 1 : 0;
        }

        public void remove() {
            if (posted) {
                posted = false;
                receives.remove(entry);
                wildcards -= wildcard ? 1 : 0;
            }
        }
    }

    /** A message that no receive has matched. */
    public final class Waiting {
        private final M message;
        private final List<KeyedQueues.Entry<Waiting>> entries = new ArrayList<>(4);

        private Waiting(M message) {
            this.message = message;
        }

        public M message() {
            return message;
        }

        public void remove() {
            held -= entries.isEmpty() ? 0 : 1;
            entries.forEach(messages::remove);
            entries.clear();
        }
    }

    public Waiting hold(int source, int tag, M message) {
        Waiting waiting = new Waiting(message);
        waiting.entries.add(messages.add(key(source, tag), waiting));
        waiting.entries.add(messages.add(key(source, ANY), waiting));
        waiting.entries.add(messages.add(key(ANY, tag), waiting));
        waiting.entries.add(messages.add(key(ANY, ANY), waiting));
        held++;
        return waiting;
    }

    /** How many messages no receive has matched. */
    public int held() {
        return held;
    }

    /** The receive that a message would take. It stays posted until it is removed. */
    public @Nullable Posting receiveFor(int source, int tag) {
        Posting oldest = receives.oldest(key(source, tag));
        if (wildcards > 0) {
            oldest = older(oldest, receives.oldest(key(source, ANY)));
            oldest = older(oldest, receives.oldest(key(ANY, tag)));
            oldest = older(oldest, receives.oldest(key(ANY, ANY)));
        }
        return oldest;
    }

    /** The message that a receive would take. It stays waiting until it is removed. */
    public @Nullable Waiting messageFor(int source, int tag) {
        return messages.isEmpty() ? null : messages.oldest(key(source, tag));
    }

    private @Nullable Posting older(@Nullable Posting one, @Nullable Posting other) {
        return one == null || (other != null && other.order < one.order) ? other : one;
    }

    /** Multiplying by an odd number keeps keys distinct, and stops source and tag cancelling in the hash. */
    private static long key(int source, int tag) {
        return ((long) source << 32 | Integer.toUnsignedLong(tag)) * 0x9E3779B97F4A7C15L;
    }
}
