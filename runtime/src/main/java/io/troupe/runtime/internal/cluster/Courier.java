package io.troupe.runtime.internal.cluster;

import io.troupe.runtime.internal.cluster.protocol.News;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Delivers news between ranks once and in order over a post that loses, repeats and delays it (go-back-N). It has no
 * thread or clock: {@link #onTick} drives the resending.
 */
final class Courier {
    /** Letters in flight to one rank; far below the 3,072 that Artery queues for a peer and shares with the host. */
    static final int WINDOW = 128;

    private static final int LONGEST_WAIT_TICKS = 8;

    interface Post {
        void letter(int to, long number, News news);

        void receipt(int to, long count);
    }

    private final Post post;
    private final Route[] routes;

    Courier(int size, Post post) {
        this.post = post;
        this.routes = IntStream.range(0, size).mapToObj(Route::new).toArray(Route[]::new);
    }

    void send(int to, News news) {
        Route route = routes[to];
        if (!route.forgotten) {
            route.waiting.add(news);
            route.fillWindow();
        }
    }

    /** Returns the news if it is the next from that rank. */
    Optional<News> onLetter(int from, long number, News news) {
        Route route = routes[from];
        boolean next = number == route.received;
        if (next) {
            route.received++;
        }
        post.receipt(from, route.received);
        return next ? Optional.of(news) : Optional.empty();
    }

    void onReceipt(int from, long count) {
        Route route = routes[from];
        while (route.acknowledged < count && route.inFlight.poll() != null) {
            route.acknowledged++;
            route.quietTicks = 0;
            route.waitTicks = 1;
        }
        route.fillWindow();
    }

    void onTick(IntPredicate reachable) {
        for (Route route : routes) {
            if (!route.inFlight.isEmpty() && reachable.test(route.rank) && route.quietTicks++ >= route.waitTicks) {
                route.resend();
            }
        }
    }

    /** Drops what is owed to a rank that can never acknowledge it, and all that is sent to it later. */
    void forget(int rank) {
        routes[rank].forgotten = true;
        routes[rank].inFlight.clear();
        routes[rank].waiting.clear();
    }

    /** Whether any of these ranks has yet to acknowledge a letter. */
    boolean owes(IntPredicate ranks) {
        return IntStream.range(0, routes.length).anyMatch(rank -> !routes[rank].inFlight.isEmpty() && ranks.test(rank));
    }

    private final class Route {
        final int rank;
        final ArrayDeque<News> inFlight = new ArrayDeque<>();
        final ArrayDeque<News> waiting = new ArrayDeque<>();
        long acknowledged;
        long received;
        int quietTicks;
        int waitTicks = 1;
        boolean forgotten;

        Route(int rank) {
            this.rank = rank;
        }

        void fillWindow() {
            while (inFlight.size() < WINDOW && !waiting.isEmpty()) {
                News news = waiting.remove();
                post.letter(rank, acknowledged + inFlight.size(), news);
                inFlight.add(news);
            }
        }

        void resend() {
            long number = acknowledged;
            for (News news : inFlight) {
                post.letter(rank, number++, news);
            }
            quietTicks = 0;
            waitTicks = Math.min(2 * waitTicks, LONGEST_WAIT_TICKS);
        }
    }
}
