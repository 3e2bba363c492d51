package io.troupe.samples.kmeans;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.receptionist.Receptionist;
import akka.actor.typed.receptionist.ServiceKey;
import akka.cluster.typed.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.troupe.collectives.ElasticLoop;
import io.troupe.collectives.Troupe;
import io.troupe.collectives.metrics.LoopMetrics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A node's runs. The node that is asked for one invites all that are up, itself included. Each joins a loop made for that
 * run and hands it to a {@link Trainer}, so a node that has come since the last run is in the next.
 */
final class Runs extends AbstractBehavior<Runs.Command> {
    private static final int REMEMBERED = 100;

    private static final int MAX_ATTEMPTS = 3;
    private static final ServiceKey<Invitation> KEY = ServiceKey.create(Invitation.class, "kmeans");

    sealed interface Command {}

    record Start(RunSpec spec, ActorRef<Admission> replyTo) implements Command {}

    record Find(String id, ActorRef<Optional<RunStatus>> replyTo) implements Command {}

    record Inspect(ActorRef<Overview> replyTo) implements Command {}

    /** The one message that passes between nodes. */
    record Invitation(String id, int attempt, int nodes, RunSpec spec) implements Command {}

    private record Listed(Set<ActorRef<Invitation>> peers) implements Command {}

    private record Joined(Invitation invitation, ElasticLoop loop, Model model) implements Command {}

    private record NotJoined(Invitation invitation, Throwable cause) implements Command {}

    private record Reported(RunStatus status) implements Command {}

    private record TrainerStopped(String id, ActorRef<Trainer.Command> trainer) implements Command {}

    sealed interface Admission {}

    record Accepted(RunStatus status) implements Admission {}

    record Busy(String activeId) implements Admission {}

    record NotReady() implements Admission {}

    /** {@code trainers} is how many nodes a run would start on. */
    record Overview(String self, boolean ready, List<String> members, int trainers) {}

    private final Cluster cluster;
    private final MeterRegistry meters;
    private final ActorRef<RunStatus> reports;
    private final Map<String, Run> runs = new LinkedHashMap<>();
    private Set<ActorRef<Invitation>> listed = Set.of();

    private static final class Run {
        final boolean askedHere;
        int attempt;
        RunStatus status;

        @Nullable
        ActorRef<Trainer.Command> trainer;

        Run(boolean askedHere, RunStatus status) {
            this.askedHere = askedHere;
            this.status = status;
        }
    }

    static Behavior<Command> create(MeterRegistry meters) {
        return Behaviors.setup(context -> new Runs(context, meters));
    }

    private Runs(ActorContext<Command> context, MeterRegistry meters) {
        super(context);
        context.setLoggerName(Runs.class);
        this.cluster = Cluster.get(context.getSystem());
        this.meters = meters;
        this.reports = context.messageAdapter(RunStatus.class, Reported::new);
        ActorRef<Receptionist.Command> receptionist = context.getSystem().receptionist();
        receptionist.tell(Receptionist.register(KEY, context.getSelf().narrow()));
        receptionist.tell(Receptionist.subscribe(
                KEY,
                context.messageAdapter(
                        Receptionist.Listing.class, listing -> new Listed(listing.getAllServiceInstances(KEY)))));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Start.class, this::onStart)
                .onMessage(Find.class, this::onFind)
                .onMessage(Inspect.class, this::onInspect)
                .onMessage(Listed.class, this::onListed)
                .onMessage(Invitation.class, this::onInvitation)
                .onMessage(Joined.class, this::onJoined)
                .onMessage(NotJoined.class, this::onNotJoined)
                .onMessage(Reported.class, reported -> record(reported.status()))
                .onMessage(TrainerStopped.class, this::onTrainerStopped)
                .build();
    }

    private Behavior<Command> onStart(Start start) {
        Optional<RunStatus> active = runs.values().stream()
                .map(run -> run.status)
                .filter(status -> !status.state().isFinal())
                .findFirst();
        Crew crew = crew();
        if (active.isPresent()) {
            start.replyTo().tell(new Busy(active.get().id()));
        } else if (!crew.ready()) {
            start.replyTo().tell(new NotReady());
        } else {
            String id = UUID.randomUUID().toString();
            RunStatus status = RunStatus.joining(id, crew.trainers().size());
            runs.put(id, new Run(true, status));
            invite(crew, id, 1, start.spec());
            start.replyTo().tell(new Accepted(status));
        }
        return this;
    }

    private void invite(Crew crew, String id, int attempt, RunSpec spec) {
        Invitation invitation = new Invitation(id, attempt, crew.trainers().size(), spec);
        crew.trainers().forEach(trainer -> trainer.tell(invitation));
    }

    private Behavior<Command> onInvitation(Invitation invitation) {
        RunStatus joining = RunStatus.joining(invitation.id(), invitation.nodes());
        Run run = runs.computeIfAbsent(invitation.id(), id -> new Run(false, joining));
        run.attempt = invitation.attempt();
        run.status = joining;
        stopTrainer(run);
        forgetOldRuns();
        Model model = new Model(invitation.spec());
        String name = "kmeans-" + invitation.id() + "-" + invitation.attempt();
        getContext()
                .pipeToSelf(
                        Troupe.get(getContext().getSystem())
                                .joinLoop(
                                        name,
                                        invitation.nodes(),
                                        ElasticLoop.Options.of(Trainer.SHARDS),
                                        model.state()),
                        (loop, failure) -> failure == null
                                ? new Joined(invitation, loop, model)
                                : new NotJoined(invitation, failure));
        return this;
    }

    private Behavior<Command> onJoined(Joined joined) {
        Invitation invitation = joined.invitation();
        Run run = runs.get(invitation.id());
        if (run == null || run.attempt != invitation.attempt()) {
            joined.loop().closeAsync();
            return this;
        }
        new LoopMetrics(joined.loop(), "kmeans").bindTo(meters);
        ActorRef<Trainer.Command> trainer =
                getContext().spawnAnonymous(Trainer.create(invitation, joined.loop(), joined.model(), reports));
        getContext().watchWith(trainer, new TrainerStopped(invitation.id(), trainer));
        run.trainer = trainer;
        return this;
    }

    /** A node went, or an invitation was lost. The node that was asked tries again with those that are up now. */
    private Behavior<Command> onNotJoined(NotJoined notJoined) {
        Invitation invitation = notJoined.invitation();
        Run run = runs.get(invitation.id());
        if (run == null || run.attempt != invitation.attempt()) {
            return this;
        }
        Crew crew = crew();
        if (run.askedHere && run.attempt < MAX_ATTEMPTS && crew.ready()) {
            invite(crew, invitation.id(), run.attempt + 1, invitation.spec());
        } else if (run.askedHere) {
            record(run.status.failed(RunStatus.reason(notJoined.cause())));
        } else {
            runs.remove(invitation.id());
        }
        return this;
    }

    private Behavior<Command> onTrainerStopped(TrainerStopped stopped) {
        Run run = runs.get(stopped.id());
        return run != null && stopped.trainer().equals(run.trainer)
                ? record(run.status.failed("its trainer crashed; see this node's log"))
                : this;
    }

    private Behavior<Command> record(RunStatus status) {
        Run run = runs.get(status.id());
        if (run != null && !run.status.state().isFinal()) {
            run.status = status;
            if (status.state().isFinal()) {
                meters.counter("kmeans.runs", "state", status.state().label()).increment();
                getContext()
                        .getLog()
                        .info(
                                "Run {} {}",
                                status.id(),
                                status.error() == null ? "is verified" : "failed: " + status.error());
            }
        }
        return this;
    }

    private void forgetOldRuns() {
        List<Run> finished = runs.values().stream()
                .filter(run -> run.status.state().isFinal())
                .toList();
        finished.stream().limit(Math.max(0, runs.size() - REMEMBERED)).forEach(run -> runs.remove(run.status.id()));
    }

    private void stopTrainer(Run run) {
        if (run.trainer != null) {
            getContext().stop(run.trainer);
            run.trainer = null;
        }
    }

    private Behavior<Command> onFind(Find find) {
        find.replyTo().tell(Optional.ofNullable(runs.get(find.id())).map(run -> run.status));
        return this;
    }

    private Behavior<Command> onInspect(Inspect inspect) {
        Crew crew = crew();
        inspect.replyTo()
                .tell(new Overview(
                        crew.self(),
                        crew.ready(),
                        crew.members(),
                        crew.trainers().size()));
        return this;
    }

    private Behavior<Command> onListed(Listed update) {
        listed = update.peers();
        return this;
    }

    private Crew crew() {
        return Crew.of(cluster, listed);
    }
}
