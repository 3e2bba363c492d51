package io.troupe.runtime.internal.stall;

import io.troupe.runtime.internal.failure.FailureDetector;
import io.troupe.runtime.internal.progress.Awaitable;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.protocol.Snapshot;
import io.troupe.runtime.internal.protocol.Snapshot.CollectiveId;
import io.troupe.runtime.internal.protocol.Snapshot.Finished;
import io.troupe.runtime.internal.protocol.Snapshot.Hold;
import io.troupe.runtime.internal.protocol.Snapshot.Holders;
import io.troupe.runtime.internal.protocol.Snapshot.Position;
import io.troupe.runtime.internal.protocol.Snapshot.Wait;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.CollectiveCall;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.Members;
import io.troupe.runtime.internal.request.AnyOf;
import io.troupe.runtime.internal.request.CallSite;
import io.troupe.runtime.internal.request.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at what a rank's calls and threads are doing. */
final class CallInspector {
    /** Of the calls that the call timeout applies to, and of the others. Neither sort can crowd the other out. */
    private static final int MAX_WAITS = 8;

    private static final int MAX_RANKS = 64;
    private static final int MAX_SITE = 200;
    private static final Pattern TROUPES_OWN =
            Pattern.compile("(java|jdk|akka|scala|mpi)\\..*|io\\.troupe\\.(datatypes|runtime|collectives|rma)\\..*");

    /** A call, and the thread that waits for it. */
    private record Held(
            ChannelOperation call,
            Hold hold,
            long sinceNanos,
            @Nullable Thread thread) {
        boolean isTimed() {
            return call.isDueFromStart() || (call instanceof CollectiveCall && hold != Hold.BACKGROUND);
        }

        boolean holdsMain() {
            return thread != null && isMain(thread);
        }
    }

    private final LocalRank rank;

    CallInspector(LocalRank rank) {
        this.rank = rank;
    }

    /** From any thread, when the progress lock stays taken. */
    Observation withoutLock() {
        Thread driver = rank.progress().driver();
        String site = siteOf(driver);
        String aside = driver == null || site.isEmpty()
                ? "is too busy to say what it is doing"
                : "moves no data, as thread \"" + clip(driver.getName()) + "\" is in a user's op at " + site;
        return new Observation(Snapshot.only(aside), Map.of(), Map.of());
    }

    Observation underLock(List<CollectiveId> asked) {
        long now = rank.environment().clock().nanos();
        Map<Operation, Held> held = new LinkedHashMap<>();
        List<Operation> elsewhere = new ArrayList<>();
        rank.progress().parked().forEach(parked -> note(parked.until(), Hold.BLOCKS, parked, held, elsewhere));
        List<Channel> channels = rank.channels();
        List<Held> all = channels.stream()
                .flatMap(channel -> channel.operations().stream())
                .filter(call -> !call.isInternal())
                .map(call -> held.getOrDefault(call, new Held(call, Hold.BACKGROUND, call.startedNanos(), null)))
                .sorted(Comparator.comparing((Held call) -> !call.holdsMain())
                        .thenComparing(call -> call.isTimed() ? Hold.BLOCKS : call.hold)
                        .thenComparingLong(call -> call.sinceNanos - now))
                .toList();
        List<Held> shown = Stream.concat(
                        all.stream().filter(Held::isTimed).limit(MAX_WAITS),
                        all.stream().filter(call -> !call.isTimed()).limit(MAX_WAITS))
                .sorted(Comparator.comparing(Held::hold).thenComparing(call -> !call.holdsMain()))
                .toList();
        Snapshot snapshot = new Snapshot(
                shown.stream().map(call -> waitOf(call, now)).toList(),
                rank.calls().recent().stream()
                        .map(call -> new Finished(call.name(), clip(call.channel()), now - call.endedNanos()))
                        .toList(),
                asked.stream().flatMap(this::positionIn).toList(),
                channels.stream()
                        .filter(channel -> !channel.holders().isEmpty())
                        .limit(MAX_WAITS)
                        .map(channel -> new Holders(channel.context(), inWorld(channel, channel.holders())))
                        .toList(),
                elsewhere.stream()
                        .findFirst()
                        .map(call -> "is waiting for " + clip(call.describe()))
                        .orElse(rank.departure().hasBegun() ? "has closed the world" : ""));
        Map<Long, Members> members = new HashMap<>();
        shown.forEach(call ->
                members.put(call.call.channel().context(), call.call.channel().members()));
        return new Observation(snapshot, members, silences());
    }

    private void note(
            Awaitable until, Hold hold, Progress.Parked parked, Map<Operation, Held> held, List<Operation> elsewhere) {
        if (until instanceof AnyOf any) {
            any.operations()
                    .forEach(one ->
                            note(one, any.operations().size() > 1 ? Hold.AWAITED : hold, parked, held, elsewhere));
        } else if (until instanceof Operation whole && !whole.parts().isEmpty()) {
            whole.parts().forEach(part -> note(part, hold, parked, held, elsewhere));
        } else if (until instanceof ChannelOperation call && call.channel().localRank() == rank) {
            // A thread that receives from any source is taken to be a listener, unless it is the program's main thread.
            boolean listens = call.waitsForAny() && !isMain(parked.thread());
            held.put(
                    call,
                    new Held(
                            call,
                            listens ? Hold.AWAITED : hold,
                            call.isDueFromStart() ? call.startedNanos() : parked.sinceNanos(),
                            parked.thread()));
        } else if (until instanceof Operation other && !other.isDone()) {
            elsewhere.add(other);
        }
    }

    private static boolean isMain(Thread thread) {
        return thread.getName().equals("main");
    }

    private static Wait waitOf(Held held, long now) {
        ChannelOperation call = held.call;
        Channel channel = call.channel();
        List<Integer> on = call.waitingFor();
        return new Wait(
                clip(call.name()),
                clip(channel.name()),
                channel.context(),
                call instanceof CollectiveCall collective ? collective.number() : -1,
                held.isTimed(),
                held.hold,
                now - held.sinceNanos,
                on.size() > MAX_RANKS ? List.of() : inWorld(channel, on),
                call.waitsForAny(),
                call.awaitedResource(),
                placesOf(held));
    }

    private Stream<Position> positionIn(CollectiveId id) {
        return Stream.ofNullable(rank.channel(id.context()))
                .map(Channel::collectives)
                .map(sequence -> new Position(id, sequence.entered() > id.number(), sequence.signatureOf(id.number())));
    }

    private Map<Integer, String> silences() {
        FailureDetector detector = rank.detector();
        Map<Integer, String> silences = new HashMap<>();
        for (int peer = 0; peer < rank.roster().size(); peer++) {
            if (detector.isRemoved(peer)) {
                silences.put(peer, "has left the world");
            } else if (detector.isUnreachable(peer)) {
                silences.put(peer, "is unreachable, and the cluster has given no verdict yet");
            }
        }
        silences.putAll(detector.losses());
        return silences;
    }

    private static List<Integer> inWorld(Channel channel, List<Integer> members) {
        return members.stream()
                .filter(member -> member >= 0)
                .limit(MAX_RANKS)
                .map(channel.members()::worldRank)
                .toList();
    }

    /** Where the call is awaited and where it was started, as far as each is known and says something. */
    private static String placesOf(Held held) {
        String awaited = siteOf(held.thread);
        CallSite start = held.call.site();
        String started = start == null ? "" : siteOf(Stream.of(start.stack().getStackTrace()));
        List<String> places = new ArrayList<>();
        if (!awaited.isEmpty()) {
            places.add("at " + awaited);
        }
        if (start != null && !started.isEmpty() && (awaited.isEmpty() || (start.exact() && !started.equals(awaited)))) {
            places.add((start.exact() ? "started at " : "probably started at ") + started);
        }
        return String.join(", ", places);
    }

    private static String siteOf(@Nullable Thread thread) {
        return siteOf(Stream.ofNullable(thread).flatMap(running -> Stream.of(running.getStackTrace())));
    }

    /** The innermost frame that is the program's own. */
    private static String siteOf(Stream<StackTraceElement> stack) {
        return stack.filter(frame -> !TROUPES_OWN.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(frame -> clip(Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()) + ":"
                        + frame.getLineNumber()))
                .orElse("");
    }

    private static String clip(String text) {
        return text.length() > MAX_SITE ? text.substring(0, MAX_SITE) + "..." : text;
    }
}
