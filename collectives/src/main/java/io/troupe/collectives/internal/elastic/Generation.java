package io.troupe.collectives.internal.elastic;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.algorithm.streamed.TreeSum;
import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.ScheduleRun;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.Contexts;
import io.troupe.runtime.internal.rank.Members;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.request.Failure;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One world of a loop, and the collectives that a member makes in it. Under the progress lock. */
final class Generation {

    private final JoinedWorld world;
    private final CommunicatorHandle all;

    private final IdentityHashMap<Stage, CommunicatorHandle> teams = new IdentityHashMap<>();

    Generation(JoinedWorld world) {
        this.world = world;
        this.all = CommunicatorHandle.of(world);
    }

    long id() {
        return world.rank().roster().id();
    }

    int rank() {
        return world.rank().rank();
    }

    int size() {
        return world.rank().roster().size();
    }

    String nameOf(int rank) {
        return world.rank().roster().nodeOf(rank).toString();
    }

    /** Makes the links that sums will need. A newcomer's are slow to make, so the last world works on meanwhile. */
    void connect(Consumer<@Nullable Failure> then) {
        run(all, all.movements().alltoall(Data.of(new byte[size()]), Data.of(new byte[size()])), then);
    }

    /** Collects the words of all ranks. */
    void allgather(long[] own, long[] into, Consumer<@Nullable Failure> then) {
        run(all, all.movements().allgather(Kind.ALLGATHER, Data.of(own), Data.of(into)), then);
    }

    /** Makes a stage's next call, on a channel of the stage's own. */
    void run(Stage stage, Arguments call, Consumer<@Nullable Failure> then) {
        run(teams.computeIfAbsent(stage, this::open), call, then);
    }

    private CommunicatorHandle open(Stage stage) {
        Planner planner = stage instanceof Stage.Sums sums
                ? all.planner()
                        .forcing(
                                Collective.ALLREDUCE,
                                "tree-sum",
                                new TreeSum(sums.deal().root(), sums.deal().parts()))
                : all.planner();
        // A world has at most one stage of each kind that a member takes part in.
        String kind = stage.getClass().getSimpleName();
        CommunicatorHandle team =
                all.deriveWith(planner, Members.of(stage.team().stream().mapToInt(rank -> rank)), kind);
        team.open(Contexts.derive(Contexts.WORLD, kind.hashCode()));
        return team;
    }

    private static void run(CommunicatorHandle team, Arguments call, Consumer<@Nullable Failure> then) {
        ScheduleRun run = new ScheduleRun(team.channel(), call);
        run.then(() -> then.accept(run.failure()));
        try {
            team.beginUnderLock(run);
        } catch (TroupeException closed) {
            then.accept(Failure.of(closed.reason(), String.valueOf(closed.getMessage())));
        }
    }

    /**
     * Whether a stage is better left to end by itself: some of its team are leaving of their own accord, and all the others are in
     * the next world. One that is about to leave still does its shards. One that has gone may have finished the call in progress, and
     * then all can.
     */
    boolean endsByItself(Stage stage, boolean inCall, Set<NodeId> retiring, Generation next) {
        Roster roster = world.rank().roster();
        List<Member> staying = next.world.rank().roster().members();
        Predicate<Integer> departed = world.rank().detector()::hasDeparted;
        Predicate<Integer> leaving = departed.or(rank -> retiring.contains(roster.nodeOf(rank)));
        return (inCall || stage.team().stream().noneMatch(departed))
                && stage.team().stream().anyMatch(leaving)
                && stage.team().stream()
                        .allMatch(leaving.or(
                                rank -> staying.contains(roster.members().get(rank))));
    }

    /** For a world that has carried nothing, and may name members that are gone. */
    void discard(String reason) {
        world.rank().actor().post(new WorldActor.Halt(reason));
    }

    /** Fails any call in progress. The result completes when what this rank has sent has arrived, or cannot. */
    CompletionStage<?> leave(String reason) {
        world.leave(reason);
        return world.rank().departure().ended();
    }
}
