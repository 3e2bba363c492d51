package io.troupe.runtime.internal.world;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import io.troupe.runtime.internal.agreement.Agreements;
import io.troupe.runtime.internal.agreement.Ballot;
import io.troupe.runtime.internal.channel.Router;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Liveness;
import io.troupe.runtime.internal.roster.Memo;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.roster.Roster;
import io.troupe.runtime.internal.settings.Settings;
import io.troupe.runtime.internal.stall.Enquiry;
import io.troupe.runtime.internal.stall.Inspector;
import io.troupe.runtime.internal.stall.Subject;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rank of a world, as other threads see it: each method only queues work for the progress lock. */
public final class World {
    /** Longer than a report can take, unless the world ends meanwhile. */
    private static final long REPORT_SECONDS = 10;

    private final Node node;
    private final Progress progress;
    private final Roster roster;
    private final Rank rank;
    private final Liveness liveness;
    private final Agreements agreements;
    private final ActorRef<Inspector.Command> inspector;
    private final CompletableFuture<Void> departed = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
    private volatile @Nullable ActorRef<Spawner.Command> actor;

    World(Node node, Progress progress, Roster roster, int rank, ControlPlane control) {
        this.node = node;
        this.progress = progress;
        this.roster = roster;
        this.rank = new Rank(node, progress, roster, rank, control, () -> announce(departed), this::onEnded);
        this.liveness = new Liveness(control.givesVerdicts());
        this.agreements = new Agreements(
                this.rank.router(), control, liveness, node.settings().unreachableTimeout());
        this.inspector = node.system()
                .systemActorOf(
                        Inspector.create(new Subject(
                                roster, this.rank.router(), this.rank.peers(), control, liveness, node.settings())),
                        node.actorName("troupe-inspector"),
                        DispatcherSelector.fromConfig("troupe.control-dispatcher"));
    }

    public Roster roster() {
        return roster;
    }

    public int rank() {
        return rank.router().rank();
    }

    public ActorSystem<?> system() {
        return node.system();
    }

    public Settings settings() {
        return node.settings();
    }

    public Progress progress() {
        return progress;
    }

    /** For use under the progress lock. */
    public Router router() {
        return rank.router();
    }

    /** This rank's one instance of a class from a higher layer, which is made on first use. */
    public <T> T shared(Class<T> type, Function<ActorSystem<?>, T> maker) {
        return type.cast(shared.computeIfAbsent(type, absent -> maker.apply(system())));
    }

    /** Makes a child of this rank's actor, and hands it over under the progress lock. */
    public <T> void spawn(String kind, Behavior<T> behavior, Consumer<ActorRef<T>> onReady) {
        Objects.requireNonNull(actor).tell(new Spawner.Spawn<>(node.actorName(kind), behavior, onReady));
    }

    public void onNotice(int from, Notice notice) {
        progress.execute(() -> rank.onNotice(rank.peer(from), notice));
    }

    public Liveness liveness() {
        return liveness;
    }

    public Agreements agreements() {
        return agreements;
    }

    public void onMemo(int from, Memo memo) {
        if (memo instanceof Ballot.Addressed ballot) {
            progress.execute(() -> agreements.onBallot(from, ballot));
        } else if (memo instanceof Enquiry enquiry) {
            inspector.tell(new Inspector.Heard(from, enquiry));
        }
    }

    /** Asks every rank what it is doing. The stage completes on the pool for callbacks. */
    public CompletionStage<String> report() {
        CompletableFuture<String> report = new CompletableFuture<>();
        inspector.tell(new Inspector.Describe(report));
        return report.completeOnTimeout("This rank has left the " + roster + ".", REPORT_SECONDS, TimeUnit.SECONDS)
                .thenApplyAsync(text -> text, progress.callbacks());
    }

    public void onPacket(int from, byte[] packet) {
        rank.switchboard().onPacket(from, packet);
    }

    /** Fails the calls that depend on a rank, and tells the other ranks. */
    public void lose(int lost, String reason) {
        progress.execute(() -> rank.accuse(rank.peer(lost), reason));
    }

    /** The cluster's verdict, which every rank hears for itself. */
    public void remove(int removed, String reason) {
        progress.execute(() -> {
            liveness.remove(removed);
            rank.acceptLoss(rank.peer(removed), reason);
            agreements.onVerdict();
        });
    }

    /** Leaves now. If that fails any call here, the other ranks count this one as lost. */
    public void abort(String reason) {
        progress.execute(() -> rank.abort(reason));
    }

    /** Closes every channel; once their calls have ended, says goodbye. */
    public void depart() {
        progress.execute(rank.router()::depart);
    }

    /** Completes when this rank's goodbye has left on every link. */
    public CompletionStage<Void> departed() {
        return departed;
    }

    /** Completes when every rank has departed or is lost, and the links are closed. */
    public CompletionStage<Void> ended() {
        return ended;
    }

    void onActorReady(ActorRef<Spawner.Command> ref) {
        actor = ref;
    }

    /** Before the world has ended, only the end of the ActorSystem stops the actor. */
    void onActorStopped() {
        rank.halt("its ActorSystem terminated");
    }

    private void onEnded() {
        node.onEnded(this);
        inspector.tell(new Inspector.Stop());
        Objects.requireNonNull(actor).tell(new Spawner.Retire());
        announce(ended);
    }

    private void announce(CompletableFuture<Void> event) {
        progress.callbacks().execute(() -> event.complete(null));
    }
}
