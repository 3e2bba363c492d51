package io.troupe.runtime.internal.cluster;

import akka.actor.DeadLetterSuppression;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.javadsl.StashBuffer;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.alarm.Alarms;
import io.troupe.runtime.internal.cluster.join.ClusterView;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.News;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One world's control plane on one node. It opens the world, hands it over once every rank has opened too, carries
 * news between ranks and passes on the cluster's verdicts. It stops when the world has ended and owes nobody a letter.
 */
final class WorldActor extends AbstractBehavior<WorldActor.Command> {
    sealed interface Command extends DeadLetterSuppression {}

    record Received(ControlMessage.InWorld message) implements Command {}

    record Send(int rank, News news) implements Command {}

    /** {@code fate} is what became of any member that the view no longer has. */
    record ViewChanged(ClusterView view, String fate) implements Command {}

    record Flush(CompletableFuture<Void> done) implements Command {}

    /** This node is going: abort, then flush. */
    record Quit(String reason, CompletableFuture<Void> done) implements Command {}

    record AnnounceExit() implements Command {}

    record Ended() implements Command {}

    private record Opened(World world) implements Command {}

    private record NotOpened(Throwable cause) implements Command {}

    private record JoinTimedOut() implements Command, Alarms.Alarm {}

    private record StillUnreachable(int rank) implements Command, Alarms.Alarm {}

    private record Resend() implements Command, Alarms.Alarm {}

    private static final Duration RESEND_TICK = Duration.ofMillis(200);

    private final Alarms<Command> alarms;
    private final LocalNode local;
    private final Formation formation;
    private final World world;
    private final Courier courier;
    private final List<CompletableFuture<Void>> flushes = new ArrayList<>();
    private final BitSet unopened = new BitSet();
    private final BitSet unreachable = new BitSet();
    private final BitSet removed = new BitSet();
    private final BitSet exiting = new BitSet();
    private boolean announcedExit;
    private boolean ended;

    static Behavior<Command> create(LocalNode local, Formation formation) {
        // What can arrive before the world opens is bounded by the courier's window and the Artery link's credit.
        return Behaviors.withStash(
                Integer.MAX_VALUE, early -> Behaviors.setup(context -> opening(context, early, local, formation)));
    }

    private static Behavior<Command> opening(
            ActorContext<Command> context, StashBuffer<Command> early, LocalNode local, Formation formation) {
        ClusterControl control = new ClusterControl(local, formation, context.getSelf());
        context.pipeToSelf(
                local.dataPlane().open(formation.roster(), formation.rank(), control),
                (world, failure) -> failure == null ? new Opened(world) : new NotOpened(failure));
        return Behaviors.receive(Command.class)
                .onMessage(
                        Opened.class,
                        opened -> Alarms.with(
                                Command.class,
                                alarms -> early.unstashAll(
                                        new WorldActor(context, alarms, local, formation, opened.world(), control))))
                .onMessage(NotOpened.class, failed -> {
                    formation.result().completeExceptionally(failed.cause());
                    return Behaviors.stopped();
                })
                .onAnyMessage(command -> {
                    early.stash(command);
                    return Behaviors.same();
                })
                .build();
    }

    private WorldActor(
            ActorContext<Command> context,
            Alarms<Command> alarms,
            LocalNode local,
            Formation formation,
            World world,
            Courier.Post post) {
        super(context);
        this.alarms = alarms;
        this.local = local;
        this.formation = formation;
        this.world = world;
        this.courier = new Courier(formation.nodes().size(), post);
        world.departed().thenRun(formation.releaseName());
        alarms.set(new JoinTimedOut(), formation.timeLeft());
        peers().forEach(unopened::set);
        peers().forEach(rank -> courier.send(rank, new News.Opened()));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Received.class, received -> onReceived(received.message()))
                .onMessage(Send.class, this::onSend)
                .onMessage(ViewChanged.class, this::onViewChanged)
                .onMessage(StillUnreachable.class, still -> onStillUnreachable(still.rank()))
                .onMessage(Resend.class, resend -> onResend())
                .onMessage(Flush.class, flush -> onFlush(flush.done()))
                .onMessage(Quit.class, this::onQuit)
                .onMessage(AnnounceExit.class, announce -> onAnnounceExit())
                .onMessage(JoinTimedOut.class, timedOut -> onJoinTimedOut())
                .onMessage(Ended.class, end -> onEnded())
                .onSignal(PostStop.class, stop -> onStop())
                .build();
    }

    private Behavior<Command> onReceived(ControlMessage.InWorld message) {
        int from = message.from();
        if (from < 0 || from >= formation.nodes().size() || from == formation.rank()) {
            return Behaviors.unhandled();
        }
        if (message instanceof ControlMessage.Packet packet) {
            world.onPacket(from, packet.bytes());
            return this;
        }
        if (message instanceof ControlMessage.Letter letter) {
            courier.onLetter(from, letter.number(), letter.news()).ifPresent(news -> onNews(from, news));
        } else if (message instanceof ControlMessage.Receipt receipt) {
            courier.onReceipt(from, receipt.count());
        } else if (message instanceof ControlMessage.Gone) {
            onRemoved(from, "its node no longer has this world");
        }
        return settle();
    }

    private void onNews(int from, News news) {
        if (news instanceof News.Opened) {
            unopened.clear(from);
        } else if (news instanceof News.Noticed noticed) {
            Notice.Kind kind = noticed.notice().kind();
            if (kind == Notice.Kind.DEPARTED || kind == Notice.Kind.LOST) {
                formation.releaseName().run();
            }
            world.onNotice(from, noticed.notice());
        } else if (news instanceof News.Posted posted) {
            world.onMemo(from, posted.memo());
        } else if (news instanceof News.Exiting) {
            exiting.set(from);
        }
    }

    private Behavior<Command> onSend(Send send) {
        courier.send(send.rank(), send.news());
        return settle();
    }

    private Behavior<Command> onViewChanged(ViewChanged changed) {
        peers().filter(rank -> !removed.get(rank)).forEach(rank -> {
            NodeId node = formation.nodes().get(rank);
            world.liveness().setReachable(rank, changed.view().reaches(node));
            if (!changed.view().members().contains(node)) {
                onRemoved(rank, "its node " + changed.fate());
            } else if (changed.view().reaches(node)) {
                unreachable.clear(rank);
                alarms.cancel(new StillUnreachable(rank));
            } else if (!unreachable.get(rank)) {
                onUnreachable(rank);
            }
        });
        return settle();
    }

    private void onRemoved(int rank, String reason) {
        removed.set(rank);
        unreachable.clear(rank);
        alarms.cancel(new StillUnreachable(rank));
        courier.forget(rank);
        world.remove(rank, reason);
        broken(rank, reason);
    }

    private void onUnreachable(int rank) {
        unreachable.set(rank);
        if (exiting.get(rank)) {
            // It asked for this. Left to the split-brain resolver, it would count against the ranks still working.
            local.cluster().down(local.addressOf(formation.nodes().get(rank)));
        } else if (!local.hasDowningProvider()) {
            alarms.set(new StillUnreachable(rank), local.settings().unreachableTimeout());
        }
    }

    private Behavior<Command> onStillUnreachable(int rank) {
        String time = Keys.seconds(local.settings().unreachableTimeout());
        String reason = "its node has been unreachable for " + time + " (troupe.unreachable-timeout)";
        world.lose(rank, reason);
        broken(rank, reason);
        return settle();
    }

    private Behavior<Command> onResend() {
        courier.onTick(rank -> !unreachable.get(rank));
        return settle();
    }

    private Behavior<Command> onFlush(CompletableFuture<Void> done) {
        flushes.add(done);
        return settle();
    }

    private Behavior<Command> onQuit(Quit quit) {
        abort(Reason.CLOSED, quit.reason());
        // Not pipeToSelf: this actor may have stopped by then, and the host would log a dead letter.
        ActorRef<Command> self = getContext().getSelf();
        world.departed().thenRun(() -> self.tell(new Flush(quit.done())));
        return this;
    }

    private Behavior<Command> onAnnounceExit() {
        if (!announcedExit) {
            announcedExit = true;
            peers().forEach(rank -> courier.send(rank, new News.Exiting()));
        }
        return settle();
    }

    private Behavior<Command> onJoinTimedOut() {
        if (!formation.result().isDone()) {
            int late = unopened.nextSetBit(0);
            abort(
                    Reason.TIMEOUT,
                    "all members came, but " + describe(late) + " did not open it within troupe.join-timeout");
        }
        return this;
    }

    private Behavior<Command> onEnded() {
        ended = true;
        return settle();
    }

    private Behavior<Command> onStop() {
        if (!ended) {
            abort(Reason.CLOSED, "this node's ActorSystem has terminated");
        }
        return this;
    }

    private void broken(int rank, String reason) {
        formation.releaseName().run();
        if (unopened.get(rank) && !formation.result().isDone()) {
            abort(Reason.RANK_LOST, describe(rank) + " was lost as the world formed: " + reason);
        }
    }

    private void abort(Reason kind, String reason) {
        formation.releaseName().run();
        world.abort(reason);
        formation.result().completeExceptionally(formation.request().failure(kind, reason));
    }

    /** Does whatever the last message has made due. */
    private Behavior<Command> settle() {
        if (unopened.isEmpty() && !formation.result().isDone()) {
            alarms.cancel(new JoinTimedOut());
            formation
                    .result()
                    .complete(new Seat(
                            world,
                            formation.nodes().stream().map(local::addressOf).toList(),
                            getContext().getSelf(),
                            formation.stopped()));
        }
        IntPredicate reachable = rank -> !unreachable.get(rank);
        if (!flushes.isEmpty() && !courier.owes(reachable.and(rank -> !exiting.get(rank)))) {
            flushes.forEach(done -> done.complete(null));
            flushes.clear();
        }
        if (ended && !courier.owes(rank -> true)) {
            return Behaviors.stopped();
        }
        if (!alarms.isSet(new Resend()) && courier.owes(reachable)) {
            alarms.set(new Resend(), RESEND_TICK);
        }
        return this;
    }

    private IntStream peers() {
        return IntStream.range(0, formation.nodes().size()).filter(rank -> rank != formation.rank());
    }

    private String describe(int rank) {
        return "rank " + rank + " (" + formation.nodes().get(rank) + ")";
    }
}
