package io.troupe.runtime.internal.stall;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import io.troupe.runtime.internal.alarm.Alarms;
import io.troupe.runtime.internal.channel.Signature;
import io.troupe.runtime.internal.roster.Liveness;
import io.troupe.runtime.internal.stall.Camera.Picture;
import io.troupe.runtime.internal.stall.Snapshot.TurnId;
import io.troupe.runtime.internal.stall.Snapshot.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at a rank's calls now and then, and when one has stalled asks every rank where it is. It runs on the control
 * dispatcher and talks through the cluster, so it works whatever the links and the progress lock are doing.
 *
 * <p>A stall is logged once for the job: a rank that is asked for a warning counts its present calls as reported, and
 * of two that ask at once the lower logs.
 */
public final class Inspector extends AbstractBehavior<Inspector.Command> {
    public sealed interface Command extends DeadLetterSuppression, NoSerializationVerificationNeeded {}

    public record Heard(int from, Enquiry enquiry) implements Command {}

    /** The program wants a report. */
    public record Describe(CompletableFuture<String> report) implements Command {}

    public record Stop() implements Command {}

    private record Tick() implements Command, Alarms.Alarm {}

    private record Looked(Picture picture, Consumer<Picture> then) implements Command {}

    private record Deadline(long id) implements Command, Alarms.Alarm {}

    /** One asking of all ranks. */
    private record Round(Picture own, Set<Integer> silent, Map<Integer, Snapshot> answers, Consumer<Round> then) {}

    private static final Logger LOG = LoggerFactory.getLogger("io.troupe.stalls");
    private static final Duration TO_ANSWER = Duration.ofSeconds(3);
    private static final Duration SHORTEST_TICK = Duration.ofMillis(50);
    private static final int TICKS_PER_LIMIT = 10;

    private final Alarms<Command> alarms;
    private final Subject subject;
    private final Camera camera;
    private final int self;
    private final long warningNanos;
    private final long timeoutNanos;
    private final long cycleAgeNanos;
    private final Duration tick;
    private final Map<Long, Round> rounds = new HashMap<>();
    private final Map<TurnId, Long> comparedAt = new HashMap<>();

    private long roundCount;
    private long reportedAt = System.nanoTime();
    private boolean willLog;

    public static Behavior<Command> create(Subject subject) {
        return Behaviors.setup(
                context -> Alarms.with(Command.class, alarms -> new Inspector(context, alarms, subject)));
    }

    private Inspector(ActorContext<Command> context, Alarms<Command> alarms, Subject subject) {
        super(context);
        this.alarms = alarms;
        this.subject = subject;
        this.camera = new Camera(subject.router(), subject.peers());
        this.self = subject.router().rank();
        this.warningNanos = subject.settings().stallWarning().toNanos();
        this.timeoutNanos =
                subject.settings().callTimeout().map(Duration::toNanos).orElse(Long.MAX_VALUE);
        long limit = Math.min(warningNanos, timeoutNanos);
        this.cycleAgeNanos = Math.min(limit / 2, TimeUnit.SECONDS.toNanos(1));
        this.tick = Duration.ofNanos(Math.max(limit / TICKS_PER_LIMIT, SHORTEST_TICK.toNanos()));
        // A call that began before this actor did has not been reported either.
        reportedAt -= warningNanos;
        // Spread out, so that one rank's question usually spares the others theirs.
        alarms.set(
                new Tick(),
                tick.plus(tick.multipliedBy(self).dividedBy(subject.peers().size())));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Tick.class, due -> look(List.of(), this::check))
                .onMessage(Looked.class, this::onLooked)
                .onMessage(Heard.class, this::onHeard)
                .onMessage(Deadline.class, deadline -> conclude(deadline.id()))
                .onMessage(Describe.class, describe -> look(List.of(), own -> describe(own, describe.report())))
                .onMessage(Stop.class, stop -> Behaviors.stopped())
                .build();
    }

    private Behavior<Command> look(List<TurnId> asked, Consumer<Picture> then) {
        ActorRef<Command> actor = getContext().getSelf();
        var unused = camera.take(asked).thenAccept(picture -> actor.tell(new Looked(picture, then)));
        return this;
    }

    private Behavior<Command> onLooked(Looked looked) {
        looked.then().accept(looked.picture());
        return this;
    }

    private void describe(Picture own, CompletableFuture<String> result) {
        ask(own, false, List.of(), round -> result.complete(report(round).onWorld(cycleAgeNanos)));
    }

    private void check(Picture own) {
        long now = System.nanoTime();
        comparedAt.values().removeIf(at -> now - at > warningNanos);
        List<Wait> stalled = own.snapshot().waits().stream()
                .filter(wait -> (wait.canStall() && wait.ageNanos() >= warningNanos) || isOverdue(wait))
                .toList();
        Optional<Wait> unreported = stalled.stream()
                .filter(wait -> wait.ageNanos() >= warningNanos && wait.ageNanos() < now - reportedAt)
                .findFirst();
        List<TurnId> turns = stalled.stream()
                .filter(wait -> wait.turn() >= 0)
                .map(Wait::turnId)
                .toList();
        if (unreported.isEmpty()
                && comparedAt.keySet().containsAll(turns)
                && stalled.stream().noneMatch(this::isOverdue)) {
            alarms.set(new Tick(), tick);
            return;
        }
        willLog = unreported.isPresent();
        note(willLog, turns);
        ask(own, willLog, turns, round -> {
            if (!reportMismatches(round, turns)) {
                unreported.filter(wait -> willLog).ifPresent(wait -> LOG.warn(explain(round, wait)));
                stalled.stream().filter(this::isOverdue).forEach(wait -> subject.timeOut(wait, explain(round, wait)));
            }
            alarms.set(new Tick(), tick);
        });
    }

    private boolean isOverdue(Wait wait) {
        return wait.collective() && wait.ageNanos() >= timeoutNanos;
    }

    private void note(boolean warns, List<TurnId> turns) {
        long now = System.nanoTime();
        turns.forEach(turn -> comparedAt.put(turn, now));
        if (warns) {
            reportedAt = now;
        }
    }

    /** Finds the calls that differ without a message having crossed between them. */
    private boolean reportMismatches(Round round, List<TurnId> turns) {
        boolean found = false;
        for (TurnId turn : turns) {
            Optional<Signature> ours = signature(round, self, turn);
            for (int rank : round.answers().keySet()) {
                Optional<Signature> theirs = signature(round, rank, turn);
                if (ours.isPresent() && theirs.isPresent() && !ours.get().agreesWith(theirs.get())) {
                    subject.reportMismatch(turn, rank, theirs.get());
                    found = true;
                    break;
                }
            }
        }
        return found;
    }

    private static Optional<Signature> signature(Round round, int rank, TurnId turn) {
        return Optional.ofNullable(round.answers().get(rank))
                .flatMap(snapshot -> snapshot.positionIn(turn))
                .map(Snapshot.Position::signature);
    }

    private String explain(Round round, Wait wait) {
        return report(round).onStall(wait, cycleAgeNanos);
    }

    private Report report(Round round) {
        return new Report(subject.roster(), self, round.own(), round.answers(), subject.liveness());
    }

    private void ask(Picture own, boolean warns, List<TurnId> turns, Consumer<Round> then) {
        long id = roundCount++;
        Liveness liveness = subject.liveness();
        Set<Integer> asked = IntStream.range(0, subject.peers().size())
                .filter(rank -> !liveness.isRemoved(rank) && !liveness.isUnreachable(rank))
                .boxed()
                .collect(Collectors.toCollection(HashSet::new));
        rounds.put(id, new Round(own, asked, new TreeMap<>(), then));
        alarms.set(new Deadline(id), TO_ANSWER);
        asked.forEach(rank -> send(rank, new Enquiry.Question(id, warns, turns)));
    }

    private void send(int rank, Enquiry enquiry) {
        if (rank == self) {
            getContext().getSelf().tell(new Heard(self, enquiry));
        } else {
            subject.control().post(rank, enquiry);
        }
    }

    private Behavior<Command> onHeard(Heard heard) {
        int from = heard.from();
        if (heard.enquiry() instanceof Enquiry.Question question) {
            note(question.warns(), question.turns());
            willLog &= !(question.warns() && from < self);
            return look(question.turns(), own -> send(from, new Enquiry.Answer(question.id(), own.snapshot())));
        }
        Enquiry.Answer answer = (Enquiry.Answer) heard.enquiry();
        Round round = rounds.get(answer.id());
        if (round != null && round.silent().remove(from)) {
            round.answers().put(from, answer.snapshot());
        }
        return round != null && round.silent().isEmpty() ? conclude(answer.id()) : this;
    }

    private Behavior<Command> conclude(long id) {
        alarms.cancel(new Deadline(id));
        Round round = rounds.remove(id);
        if (round != null) {
            round.answers().putIfAbsent(self, round.own().snapshot());
            round.then().accept(round);
        }
        return this;
    }
}
