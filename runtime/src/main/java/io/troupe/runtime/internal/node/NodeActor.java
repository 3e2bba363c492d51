package io.troupe.runtime.internal.node;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.join.Applicant;
import io.troupe.runtime.internal.join.Directory;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.join.Registrar;
import io.troupe.runtime.internal.join.Terms;
import io.troupe.runtime.internal.progress.Clock;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.stall.StallMonitor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A node's one control actor. It runs the node's joins, is the registrar of others' if it is the oldest, and passes what
 * the cluster says to the node's worlds.
 */
public final class NodeActor extends AbstractBehavior<NodeActor.Command> {
    public sealed interface Command extends LocalCommand {}

    /** Completing {@code result} from outside withdraws the join. */
    public record Join(JoinRequest request, CompletableFuture<JoinedWorld> result) implements Command {}

    public record Received(ControlMessage message) implements Command {}

    public record Identified(NodeId node, boolean runsTroupe) implements Command {}

    public record ViewChanged(ClusterView view) implements Command {}

    /** This node is going. {@code done} completes when its worlds have ended. */
    public record Quit(String reason, CompletableFuture<Void> done) implements Command {}

    public record OfLoop(MembershipCommand command) implements Command {}

    private record JoinEnded(long ticket) implements Command {}

    private record WorldEnded(long id) implements Command {}

    private record Tick(long atNanos) implements Command {}

    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration IDLE_TICK = Duration.ofSeconds(30);

    private final Environment environment;
    private final ControlPlane control;
    private final Clock clock;
    private final RandomGenerator random;
    private final UnaryOperator<String> worldSecrets;
    private final List<Candidate.Term> terms;
    private final Directory directory;
    private final LoopHost loopHost;
    private final Memberships memberships;
    private final Map<Long, Applicant> applicants = new LinkedHashMap<>();
    private final Map<String, Registrar> registrars = new LinkedHashMap<>();
    private final Map<Long, JoinedWorld> worlds = new LinkedHashMap<>();

    /** The same, for the progress lock's failure handler. */
    private final Set<LocalRank> ranks = ConcurrentHashMap.newKeySet();

    private ClusterView view = ClusterView.EMPTY;
    private @Nullable Tick nextTick;
    private @Nullable String quitReason;

    /** {@code worldSecrets} derives a world's secret from its nonce. */
    public static Behavior<Command> create(
            Environment environment, RandomGenerator random, UnaryOperator<String> worldSecrets) {
        return Behaviors.setup(context -> new NodeActor(context, environment, random, worldSecrets));
    }

    public static LoopHost loopHost(Environment environment, ActorRef<Command> actor) {
        return new LoopHost(environment, command -> actor.tell(new OfLoop(command)));
    }

    private NodeActor(
            ActorContext<Command> context,
            Environment environment,
            RandomGenerator random,
            UnaryOperator<String> worldSecrets) {
        super(context);
        this.environment = environment;
        this.control = environment.control();
        this.clock = environment.clock();
        this.random = random;
        this.worldSecrets = worldSecrets;
        this.terms = Terms.of(environment.config(), environment.settings());
        this.directory = new Directory(control);
        this.loopHost = loopHost(environment, context.getSelf());
        this.memberships = new Memberships(loopHost, terms, directory, random, this::open);
        environment.progress().onFailure(thrown -> ranks.forEach(rank -> rank.onFailure(thrown)));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Received.class, received -> onReceived(received.message))
                .onMessage(Join.class, this::onJoin)
                .onMessage(OfLoop.class, this::onLoopCommand)
                .onMessage(JoinEnded.class, this::onJoinEnded)
                .onMessage(Tick.class, this::onTick)
                .onMessage(Identified.class, this::onIdentified)
                .onMessage(ViewChanged.class, changed -> onView(changed.view))
                .onMessage(WorldEnded.class, ended -> onWorldEnded(ended.id))
                .onMessage(Quit.class, this::onQuit)
                .build();
    }

    private Behavior<Command> onJoin(Join join) {
        JoinRequest request = join.request;
        if (quitReason != null) {
            join.result.completeExceptionally(request.failure(Reason.CLOSED, quitReason));
        } else if (applicants.values().stream().anyMatch(earlier -> earlier.isWaitingFor(request.name()))) {
            join.result.completeExceptionally(new IllegalStateException(
                    "this node is already joining \"" + request.name() + "\"; a node has one rank in a world"));
        } else {
            Candidate self = new Candidate(
                    new Member(control.self(), environment.links().endpoint()),
                    random.nextLong(),
                    request.size(),
                    request.rank().orElse(Candidate.ANY_RANK),
                    request.waitsForName(),
                    terms);
            Applicant applicant = new Applicant(
                    request,
                    self,
                    environment.settings().joinTimeout(),
                    clock.nanos(),
                    control,
                    directory,
                    new JoinOutcome(join));
            applicants.put(self.ticket(), applicant);
            ActorRef<Command> actor = getContext().getSelf();
            var unused = join.result.whenComplete((world, failure) -> actor.tell(new JoinEnded(self.ticket())));
            applicant.onTime(clock.nanos());
        }
        return tidy();
    }

    private Behavior<Command> onLoopCommand(OfLoop ofLoop) {
        memberships.onCommand(ofLoop.command);
        return this;
    }

    private Behavior<Command> onJoinEnded(JoinEnded ended) {
        Optional.ofNullable(applicants.get(ended.ticket))
                .ifPresent(applicant -> applicant.withdraw(Reason.INTERRUPTED, "the join was cancelled"));
        return tidy();
    }

    private final class JoinOutcome implements Applicant.Listener {
        private final Join join;

        JoinOutcome(Join join) {
            this.join = join;
        }

        @Override
        public void onFormed(long id, String nonce, List<Member> members) {
            JoinedWorld world = open(join.request.name(), id, nonce, members);
            if (!join.result.complete(world)) {
                world.leave("its join was cancelled");
            }
        }

        @Override
        public void onFailed(Reason kind, String reason) {
            join.result.completeExceptionally(join.request.failure(kind, reason));
        }
    }

    private JoinedWorld open(String name, long id, String nonce, List<Member> members) {
        Roster roster = new Roster(id, name, worldSecrets.apply(nonce), control.system(), members);
        int self =
                members.indexOf(new Member(control.self(), environment.links().endpoint()));
        LocalRank rank = LocalRank.start(environment, roster, self);
        JoinedWorld world = new JoinedWorld(
                rank,
                getContext()
                        .spawn(
                                StallMonitor.create(rank),
                                "stalls-" + Long.toHexString(roster.id()),
                                DispatcherSelector.sameAsParent()),
                loopHost);
        worlds.put(roster.id(), world);
        ranks.add(rank);
        rank.actor().post(new WorldActor.ViewChanged(view));
        ActorRef<Command> actor = getContext().getSelf();
        rank.departure().ended().thenRun(() -> actor.tell(new WorldEnded(roster.id())));
        adjustSpinning();
        return world;
    }

    private Behavior<Command> onWorldEnded(long id) {
        JoinedWorld world = Objects.requireNonNull(worlds.remove(id));
        ranks.remove(world.rank());
        world.monitor().tell(new StallMonitor.Stop());
        adjustSpinning();
        return this;
    }

    private void adjustSpinning() {
        long hostId = environment.links().endpoint().hostId();
        long ranksHere = ranks.stream()
                .flatMap(rank -> rank.roster().members().stream())
                .filter(member -> member.endpoint().hostId() == hostId)
                .distinct()
                .count();
        environment
                .progress()
                .allowSpinning(
                        switch (environment.settings().spin()) {
                            case ON -> true;
                            case OFF -> false;
                            case AUTO -> ranksHere <= Runtime.getRuntime().availableProcessors();
                        });
    }

    private Behavior<Command> onReceived(ControlMessage message) {
        if (message instanceof ControlMessage.ToRank toRank) {
            route(toRank);
            return this;
        }
        if (message instanceof ControlMessage.OfLoop ofLoop) {
            memberships.onMessage(ofLoop);
            return this;
        }
        if (message instanceof ControlMessage.ToRegistrar toRegistrar) {
            if (toRegistrar instanceof ControlMessage.Application application) {
                directory.onIdentified(application.candidate().node(), true);
            }
            registrars
                    .computeIfAbsent(
                            toRegistrar.name(), name -> new Registrar(name, control, directory, random, clock.nanos()))
                    .onMessage(toRegistrar, clock.nanos());
        } else if (message instanceof ControlMessage.ToCandidate answer) {
            Optional.ofNullable(applicants.get(answer.ticket())).ifPresent(applicant -> applicant.onMessage(answer));
        } else if (message instanceof ControlMessage.NameQuery query) {
            control.send(query.from(), useOf(query.name()));
        }
        return tidy();
    }

    /** A node that joins a name again no longer holds it, even if it has not closed its last world of that name. */
    private ControlMessage.NameInUse useOf(String name) {
        ControlMessage.NameInUse use = new ControlMessage.NameInUse(name, control.self(), ControlMessage.NO_WORLD, 0);
        for (JoinedWorld world : worlds.values()) {
            Roster roster = world.rank().roster();
            if (roster.name().equals(name)) {
                boolean open = !world.rank().departure().hasBegun();
                use = new ControlMessage.NameInUse(
                        name, control.self(), open ? roster.id() : ControlMessage.NO_WORLD, roster.size());
            }
        }
        for (Applicant applicant : applicants.values()) {
            if (applicant.isWaitingFor(name)) {
                use = new ControlMessage.NameInUse(name, control.self(), applicant.promise(), applicant.size());
            }
        }
        return use;
    }

    private void route(ControlMessage.ToRank message) {
        JoinedWorld world = worlds.get(message.world());
        if (world == null) {
            if (message instanceof ControlMessage.Check check
                    && applicants.values().stream().noneMatch(applicant -> applicant.promise() == check.world())
                    // A node that was downed, and does not know it yet, must not learn that it may go on alone.
                    && !view.removed().containsKey(check.sender())) {
                control.send(check.sender(), new ControlMessage.Gone(check.world(), check.to()));
            }
        } else if (message.from() < 0 || message.from() >= world.rank().roster().size()) {
            getContext()
                    .getLog()
                    .debug(
                            "Dropped a message from rank {} of the {}",
                            message.from(),
                            world.rank().roster());
        } else if (message instanceof ControlMessage.Packet packet) {
            world.rank().onPacket(packet);
        } else if (message instanceof ControlMessage.Check check) {
            world.rank().actor().post(new WorldActor.Checked(check));
        } else if (message instanceof ControlMessage.Gone gone) {
            world.rank().actor().post(new WorldActor.Removed(gone.from()));
        } else if (message instanceof ControlMessage.Question question) {
            world.monitor().tell(new StallMonitor.Asked(question));
        } else if (message instanceof ControlMessage.Answer answer) {
            world.monitor().tell(new StallMonitor.Answered(answer));
        }
    }

    private Behavior<Command> onIdentified(Identified identified) {
        directory.onIdentified(identified.node, identified.runsTroupe);
        applicants.values().forEach(applicant -> applicant.onTime(clock.nanos()));
        registrars.values().forEach(registrar -> registrar.advance(clock.nanos()));
        return tidy();
    }

    private Behavior<Command> onView(ClusterView changed) {
        String fate = changed.removed().get(control.self());
        if (fate != null || quitReason != null) {
            Behavior<Command> next = onQuit(new Quit("this node " + fate, new CompletableFuture<>()));
            if (fate != null) {
                // No registrar answers a node that has been removed, and nobody counts on its promises.
                applicants.clear();
            }
            return next;
        }
        view = changed;
        directory.onView(changed);
        memberships.onView(changed);
        worlds.values().forEach(world -> world.rank().actor().post(new WorldActor.ViewChanged(changed)));
        return advanceJoins();
    }

    private Behavior<Command> onQuit(Quit quit) {
        String reason = quitReason == null ? quit.reason : quitReason;
        quitReason = reason;
        applicants.values().forEach(applicant -> applicant.withdraw(Reason.CLOSED, reason));
        CompletableFuture<Void> loopsTold = memberships.quit(reason);
        worlds.values().forEach(world -> world.leave(reason));
        var unused = CompletableFuture.allOf(worlds.values().stream()
                        .map(world -> world.rank().departure().ended().toCompletableFuture())
                        .toArray(CompletableFuture<?>[]::new))
                .runAfterBoth(loopsTold, () -> quit.done.complete(null));
        return tidy();
    }

    private Behavior<Command> onTick(Tick tick) {
        if (!tick.equals(nextTick)) {
            return this;
        }
        nextTick = null;
        return advanceJoins();
    }

    private Behavior<Command> advanceJoins() {
        applicants.values().forEach(applicant -> applicant.onTime(clock.nanos()));
        registrars.values().forEach(registrar -> registrar.onTime(clock.nanos()));
        return tidy();
    }

    /** Forgets the joins that are over, and ticks only while one needs it. */
    private Behavior<Command> tidy() {
        applicants.values().removeIf(Applicant::isOver);
        registrars.values().removeIf(Registrar::isIdle);
        if (!applicants.isEmpty() || !registrars.isEmpty()) {
            Duration delay =
                    applicants.isEmpty() && registrars.values().stream().noneMatch(Registrar::isBusy)
                            ? IDLE_TICK
                            : TICK;
            Tick tick = new Tick(clock.nanos() + delay.toNanos());
            if (nextTick == null || tick.atNanos - nextTick.atNanos < 0) {
                nextTick = tick;
                ActorRef<Command> actor = getContext().getSelf();
                clock.schedule(delay, () -> actor.tell(tick));
            }
        }
        return this;
    }
}
