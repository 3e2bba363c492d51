package io.troupe.runtime.internal.stall;

import io.troupe.runtime.internal.agreement.AgreementCall;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.ChannelOperation;
import io.troupe.runtime.internal.channel.Members;
import io.troupe.runtime.internal.channel.OwnedOperation;
import io.troupe.runtime.internal.channel.Router;
import io.troupe.runtime.internal.channel.Seeker;
import io.troupe.runtime.internal.channel.Turn;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.Waiters;
import io.troupe.runtime.internal.request.AnyOf;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Promise;
import io.troupe.runtime.internal.stall.Snapshot.Finished;
import io.troupe.runtime.internal.stall.Snapshot.Hold;
import io.troupe.runtime.internal.stall.Snapshot.Lock;
import io.troupe.runtime.internal.stall.Snapshot.Position;
import io.troupe.runtime.internal.stall.Snapshot.TurnId;
import io.troupe.runtime.internal.stall.Snapshot.Wait;
import io.troupe.runtime.internal.wire.Peer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a rank's {@link Snapshot}s. */
final class Camera {
    private static final int MAX_WAITS = 8;
    private static final int MAX_RANKS = 64;
    private static final int MAX_SITE = 200;
    private static final long LOCK_PATIENCE_MILLIS = 1000;
    private static final Pattern TROUPES_OWN =
            Pattern.compile("(java|jdk|akka|scala|mpi)\\..*|io\\.troupe\\.(datatypes|runtime|collectives|rma)\\..*");

    /**
     * A snapshot, and what only its own rank needs.
     *
     * @param members the world ranks of each channel that has a collective in it, by context
     * @param lost why each lost rank is
     */
    record Picture(Snapshot snapshot, Map<Long, Members> members, Map<Integer, String> lost) {}

    private record Held(
            Hold hold, long sinceNanos, @Nullable Thread thread) {}

    private final Router router;
    private final Progress progress;
    private final List<Peer> peers;

    Camera(Router router, List<Peer> peers) {
        this.router = router;
        this.progress = router.progress();
        this.peers = peers;
    }

    /** From any thread. If the progress lock stays taken, the picture says by whom. */
    CompletableFuture<Picture> take(List<TurnId> asked) {
        CompletableFuture<Picture> picture = new CompletableFuture<>();
        progress.execute(() -> {
            if (!picture.isDone()) {
                picture.complete(underLock(asked));
            }
        });
        return picture.orTimeout(LOCK_PATIENCE_MILLIS, TimeUnit.MILLISECONDS).exceptionally(late -> withoutLock());
    }

    private Picture withoutLock() {
        Thread driver = progress.driver();
        String site = siteOf(driver);
        String aside = driver == null || site.isEmpty()
                ? "is too busy to say what it is doing"
                : "moves no data, as thread \"" + clip(driver.getName()) + "\" is in a user's op at " + site;
        return new Picture(Snapshot.only(aside), Map.of(), Map.of());
    }

    private Picture underLock(List<TurnId> asked) {
        long now = System.nanoTime();
        Map<Operation, Held> held = new HashMap<>();
        progress.waiters().parked().forEach(parked -> note(parked.until(), Hold.BLOCKS, parked, held));
        Function<ChannelOperation, Held> holdOf =
                call -> held.getOrDefault(call, new Held(Hold.BACKGROUND, call.startedNanos(), null));
        List<Channel> channels = router.channels();
        List<ChannelOperation> calls = channels.stream()
                .flatMap(channel -> channel.operations().stream())
                .filter(call -> !call.isStanding())
                .sorted(Comparator.comparing(
                                (ChannelOperation call) -> !countsFromStart(call) && !held.containsKey(call))
                        .thenComparingLong(call -> call.startedNanos() - now))
                .limit(MAX_WAITS)
                .toList();
        Snapshot snapshot = new Snapshot(
                calls.stream()
                        .map(call -> waitOf(call, holdOf.apply(call), now))
                        .sorted(Comparator.comparing(Wait::hold))
                        .toList(),
                router.recentCalls().list().stream()
                        .map(call -> new Finished(call.name(), call.channel(), now - call.endedNanos()))
                        .toList(),
                asked.stream().flatMap(this::positionIn).toList(),
                channels.stream()
                        .filter(channel -> !channel.lockHolders().isEmpty())
                        .limit(MAX_WAITS)
                        .map(channel -> new Lock(channel.context(), inWorld(channel, channel.lockHolders())))
                        .toList(),
                aside(held.keySet()));
        Map<Long, Members> members = new HashMap<>();
        calls.forEach(
                call -> members.put(call.channel().context(), call.channel().members()));
        return new Picture(
                snapshot,
                members,
                peers.stream()
                        .filter(peer -> peer.state() == Peer.State.LOST)
                        .collect(Collectors.toMap(Peer::rank, Peer::whyGone)));
    }

    private static void note(BooleanSupplier until, Hold hold, Waiters.Parked parked, Map<Operation, Held> held) {
        if (until instanceof AnyOf any) {
            any.operations().forEach(one -> note(one, any.operations().size() > 1 ? Hold.AWAITED : hold, parked, held));
        } else if (until instanceof Promise<?> promise && !promise.parts().isEmpty()) {
            promise.parts().forEach(part -> note(part, hold, parked, held));
        } else if (until instanceof Operation operation && !operation.isDone()) {
            // Only a program's main thread is taken to have nothing better to do than receive from anyone.
            boolean listens = operation instanceof Seeker seeker
                    && seeker.waitsForAny()
                    && !parked.thread().getName().equals("main");
            held.put(operation, new Held(listens ? Hold.AWAITED : hold, parked.sinceNanos(), parked.thread()));
        }
    }

    private String aside(Set<Operation> awaited) {
        return awaited.stream()
                .filter(call -> !(call instanceof ChannelOperation own
                        && own.channel().router().equals(router)))
                .findFirst()
                .map(call -> "is waiting for " + clip(call.describe()))
                .orElse(router.isDeparting() ? "has closed the world" : "");
    }

    /** A barrier is often left standing, to learn when all have come to some point. It counts only while awaited. */
    private static boolean countsFromStart(ChannelOperation call) {
        return (call instanceof Turn && !call.kind().equals("barrier")) || call instanceof AgreementCall;
    }

    private static Wait waitOf(ChannelOperation call, Held held, long now) {
        Channel channel = call.channel();
        List<Integer> on = call.isMatched() ? List.of() : call.waitingFor();
        int lockOf = call instanceof OwnedOperation owned ? owned.awaitedLock().orElse(-1) : -1;
        return new Wait(
                clip(call.name()),
                clip(channel.name()),
                channel.context(),
                call instanceof Turn turn ? turn.number() : -1,
                countsFromStart(call) || (call instanceof Turn && held.hold() != Hold.BACKGROUND),
                held.hold(),
                now - (countsFromStart(call) ? call.startedNanos() : held.sinceNanos()),
                on.size() > MAX_RANKS ? List.of() : inWorld(channel, on),
                call.waitsForAny(),
                lockOf < 0 ? -1 : channel.members().worldRank(lockOf),
                siteOf(held.thread()));
    }

    private Stream<Position> positionIn(TurnId turn) {
        return Stream.ofNullable(router.channel(turn.context()))
                .map(Channel::turns)
                .map(turns -> new Position(turn, turns.entered() > turn.number(), turns.signatureOf(turn.number())));
    }

    private static List<Integer> inWorld(Channel channel, List<Integer> members) {
        return members.stream()
                .filter(member -> member >= 0)
                .limit(MAX_RANKS)
                .map(channel.members()::worldRank)
                .toList();
    }

    /** The innermost frame that is the program's own. */
    private static String siteOf(@Nullable Thread thread) {
        return Stream.ofNullable(thread)
                .flatMap(running -> Stream.of(running.getStackTrace()))
                .filter(frame -> !TROUPES_OWN.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(frame -> clip(Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()) + ":"
                        + frame.getLineNumber()))
                .orElse("");
    }

    private static String clip(String text) {
        return text.length() > MAX_SITE ? text.substring(0, MAX_SITE) + "..." : text;
    }
}
