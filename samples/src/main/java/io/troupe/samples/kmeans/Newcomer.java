package io.troupe.samples.kmeans;

import akka.actor.Address;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.javadsl.TimerScheduler;
import akka.cluster.ClusterEvent.MemberEvent;
import akka.cluster.typed.Cluster;
import akka.cluster.typed.Join;
import akka.cluster.typed.JoinSeedNodes;
import akka.cluster.typed.Subscribe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Brings this node into the cluster, and lives only until it is in.
 *
 * <p>Akka's first seed founds a cluster when the others stay silent, so a restart during a network or DNS fault makes a
 * second one. Here silence is never enough: the first seed founds a cluster only when it finds this actor on every other
 * seed, which shows that none of them is in one.
 */
final class Newcomer extends AbstractBehavior<Newcomer.Command> {
    static final String NAME = "newcomer";

    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(500);

    sealed interface Command {}

    private record Probe() implements Command {}

    private record Probed(boolean allAreNewcomers) implements Command {}

    private record Admitted() implements Command {}

    private final TimerScheduler<Command> timers;
    private final Cluster cluster;
    private final List<Address> otherSeeds;

    static Behavior<Command> create(List<Address> seeds) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> new Newcomer(context, timers, seeds)));
    }

    private Newcomer(ActorContext<Command> context, TimerScheduler<Command> timers, List<Address> seeds) {
        super(context);
        context.setLoggerName(Newcomer.class);
        this.timers = timers;
        this.cluster = Cluster.get(context.getSystem());
        Address self = cluster.selfMember().address();
        this.otherSeeds = seeds.stream().filter(seed -> !seed.equals(self)).toList();
        cluster.subscriptions()
                .tell(Subscribe.create(
                        context.messageAdapter(MemberEvent.class, event -> new Admitted()), MemberEvent.class));
        if (!otherSeeds.isEmpty()) {
            cluster.manager().tell(new JoinSeedNodes(otherSeeds));
        }
        if (seeds.get(0).equals(self)) {
            context.getSelf().tell(new Probe());
        }
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Probe.class, probe -> onProbe())
                .onMessage(Probed.class, this::onProbed)
                .onMessage(Admitted.class, admitted -> onAdmitted())
                .build();
    }

    private Behavior<Command> onProbe() {
        CompletableFuture<?>[] found = otherSeeds.stream()
                .map(seed -> Adapter.toClassic(getContext().getSystem())
                        .actorSelection(getContext().getSelf().path().toStringWithAddress(seed))
                        .resolveOne(PROBE_TIMEOUT)
                        .toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new);
        getContext().pipeToSelf(CompletableFuture.allOf(found), (all, failure) -> new Probed(failure == null));
        return this;
    }

    private Behavior<Command> onProbed(Probed probed) {
        if (probed.allAreNewcomers()) {
            getContext().getLog().info("No seed is in a cluster, so this node founds one");
            cluster.manager().tell(Join.create(cluster.selfMember().address()));
        } else {
            timers.startSingleTimer(new Probe(), PROBE_INTERVAL);
        }
        return this;
    }

    private Behavior<Command> onAdmitted() {
        getContext().getLog().info("This node is in the cluster");
        return Behaviors.stopped();
    }
}
