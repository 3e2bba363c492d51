package io.troupe.runtime.internal.channel;

import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands what arrives at a rank to its channel, holding it if the rank has yet to open that. Under the progress lock. */
public final class Router {
    /** How many channels peers may be ahead in opening. */
    private static final int MAX_UNOPENED = 1 << 20;

    /** What a router needs of its rank. */
    public interface Services {
        Peer peer(int worldRank);

        /** Sends a notice behind whatever else this rank has sent to the peer. */
        void tell(Peer peer, Notice notice);

        /** Runs a task under the lock, later. */
        void after(Duration delay, Runnable task);

        /** After {@link Router#depart}: every channel is closed and has no call in progress. */
        void allFinished();
    }

    private final Progress progress;
    private final int rank;
    private final Services services;
    private final Map<Long, Channel> channels = new HashMap<>();
    private final Map<Long, List<Consumer<Channel>>> unopened = new HashMap<>();
    private final RecentNumbers retired = new RecentNumbers();
    private final RecentCalls recentCalls = new RecentCalls();
    private volatile @Nullable List<CallObserver> observers;
    private @Nullable Channel lastUsed;
    private @Nullable Failure aborted;
    private int unfinished;
    private boolean departing;

    public Router(Progress progress, int rank, Services services) {
        this.progress = progress;
        this.rank = rank;
        this.services = services;
    }

    public Progress progress() {
        return progress;
    }

    /** In the world. */
    public int rank() {
        return rank;
    }

    public List<Channel> channels() {
        return List.copyOf(channels.values());
    }

    /** The channel that is open under a context, which a finished one is until its members have left it. */
    public @Nullable Channel channel(long context) {
        return channels.get(context);
    }

    /** Whether a channel was open under this context, and is no more. */
    public boolean isRetired(long context) {
        return retired.contains(context);
    }

    /** Adds an observer of the calls that start from now on. Any thread may call. */
    public synchronized void observe(CallObserver observer) {
        observers = observers == null
                ? List.of(observer)
                : Stream.concat(observers.stream(), Stream.of(observer)).toList();
    }

    /** Null while there is none. */
    @Nullable
    List<CallObserver> observers() {
        return observers;
    }

    public boolean isAborted() {
        return aborted != null;
    }

    public boolean isDeparting() {
        return departing;
    }

    public RecentCalls recentCalls() {
        return recentCalls;
    }

    Peer peer(int worldRank) {
        return services.peer(worldRank);
    }

    void tell(Peer peer, Notice notice) {
        services.tell(peer, notice);
    }

    public void after(Duration delay, Runnable task) {
        services.after(delay, task);
    }

    void register(Channel channel) {
        channels.put(channel.context(), channel);
        unfinished++;
        List<Consumer<Channel>> held = unopened.remove(channel.context());
        if (held != null) {
            held.forEach(event -> event.accept(channel));
        }
        if (aborted != null) {
            channel.breakWith(aborted);
        }
        if (departing) {
            channel.onDeparture();
        }
    }

    public void onEnvelope(Envelope envelope) {
        long context = envelope.address().context();
        Channel channel = lastUsed != null && lastUsed.context() == context ? lastUsed : channels.get(context);
        if (channel != null) {
            lastUsed = channel;
            channel.onEnvelope(envelope);
        } else if (retired.contains(context)) {
            envelope.decline();
        } else {
            envelope.retain();
            hold(context, opened -> opened.onEnvelope(envelope));
        }
    }

    public void onNotice(Peer from, Notice notice) {
        Channel channel = channels.get(notice.context());
        if (channel != null) {
            channel.onNotice(from, notice);
        } else if (!retired.contains(notice.context())) {
            hold(notice.context(), opened -> opened.onNotice(from, notice));
        }
    }

    private void hold(long context, Consumer<Channel> event) {
        if (unopened.size() >= MAX_UNOPENED) {
            throw new IllegalStateException("peers use more than " + MAX_UNOPENED + " channels that this rank lacks");
        }
        unopened.computeIfAbsent(context, absent -> new ArrayList<>()).add(event);
    }

    public void onPeerGone(Peer peer) {
        channels().forEach(channel -> channel.onPeerGone(peer));
    }

    /** Asks every channel's owner to close it. */
    public void depart() {
        if (!departing) {
            departing = true;
            channels().forEach(Channel::onDeparture);
            reportIfAllFinished();
        }
    }

    /** Closes every channel over its owner's head. */
    public void closeAll() {
        channels().forEach(Channel::close);
    }

    /** Fails every call, now and later. */
    public void abort(Failure why) {
        aborted = why;
        channels().forEach(channel -> channel.breakWith(why));
    }

    void onFinished(Channel channel) {
        unfinished--;
        retireIfDeserted(channel);
        reportIfAllFinished();
    }

    private void reportIfAllFinished() {
        if (departing && unfinished == 0) {
            services.allFinished();
        }
    }

    /** A finished channel stays until its members have left it, to turn away what they still send. */
    void retireIfDeserted(Channel channel) {
        if (channel.attendance().allOthersLeft()) {
            channels.remove(channel.context());
            retired.add(channel.context());
            lastUsed = null;
        }
    }
}
