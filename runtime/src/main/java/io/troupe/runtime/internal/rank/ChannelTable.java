package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's channels by context, and which call made each. What arrives for one that it has yet to open waits here. Under
 * the progress lock.
 */
final class ChannelTable {
    /** How many channels peers may be ahead in opening. */
    private static final int MAX_UNOPENED = 1 << 20;

    /** Something that has arrived for a channel. */
    private record Arrival(Consumer<Channel> deliver, Runnable refuse) {}

    private final Map<Long, Channel> open = new LinkedHashMap<>();
    private final Map<Long, List<Arrival>> unopened = new HashMap<>();
    private final Map<Channel, Channel.Parent> parents = new LinkedHashMap<>();
    private final RecentNumbers retired = new RecentNumbers();
    private @Nullable Channel lastUsed;

    /** Those that have been opened and not retired. */
    List<Channel> all() {
        return List.copyOf(open.values());
    }

    @Nullable
    Channel find(long context) {
        return open.get(context);
    }

    void add(Channel channel) {
        open.put(channel.context(), channel);
        List<Arrival> held = unopened.remove(channel.context());
        if (held != null) {
            held.forEach(arrival -> arrival.deliver.accept(channel));
        }
    }

    void setParent(Channel child, Channel.Parent madeBy) {
        parents.put(child, madeBy);
    }

    /** The open channels that a channel has made, oldest first. It may itself have been retired. */
    Map<Channel, Channel.Parent> childrenOf(long context) {
        Map<Channel, Channel.Parent> children = new LinkedHashMap<>(parents);
        children.values().removeIf(madeBy -> madeBy.context() != context);
        return children;
    }

    /** Whatever comes for this context from now on is refused. */
    void retire(long context) {
        parents.remove(open.remove(context));
        retired.add(context);
        lastUsed = null;
        List<Arrival> held = unopened.remove(context);
        if (held != null) {
            held.forEach(arrival -> arrival.refuse.run());
        }
    }

    void onEnvelope(Envelope envelope) {
        long context = envelope.context();
        if (lastUsed == null || lastUsed.context() != context) {
            lastUsed = open.get(context);
        }
        if (lastUsed != null) {
            lastUsed.onEnvelope(envelope);
        } else {
            envelope.retain();
            route(context, opened -> opened.onEnvelope(envelope), envelope::decline);
        }
    }

    void onAnnouncement(Announcement.OfChannel news) {
        if (news instanceof Announcement.Revoked revoked) {
            childrenOf(news.context()).forEach((child, madeBy) -> {
                if (madeBy.revocable()) {
                    child.onRevoked(revoked.by());
                }
            });
            route(news.context(), channel -> channel.onRevoked(revoked.by()), () -> {});
        } else if (news instanceof Announcement.CollectiveFailed failed) {
            Failure why = Failure.of(failed.reason(), failed.member(), failed.text());
            route(
                    news.context(),
                    channel -> channel.collectives().onFailure(failed.number(), why, failed.tellsFinished()),
                    () -> {});
            long made = Contexts.derive(news.context(), failed.number());
            Channel child = find(made);
            if (child == null) {
                retire(made);
            } else {
                child.breakUnshared(why);
            }
        }
    }

    /** Runs {@code deliver} when the channel is open, or {@code refuse} when it is retired. */
    void route(long context, Consumer<Channel> deliver, Runnable refuse) {
        Channel channel = open.get(context);
        if (channel != null) {
            deliver.accept(channel);
        } else if (retired.contains(context)) {
            refuse.run();
        } else if (unopened.size() < MAX_UNOPENED) {
            unopened.computeIfAbsent(context, absent -> new ArrayList<>()).add(new Arrival(deliver, refuse));
        } else {
            throw new IllegalStateException("peers use more than " + MAX_UNOPENED + " channels that this rank lacks");
        }
    }
}
