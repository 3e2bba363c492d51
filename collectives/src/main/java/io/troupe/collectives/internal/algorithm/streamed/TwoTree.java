package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Broadcast and reductions over two binary trees (Sanders, Speck and Träff), for any number of hosts. Half of the
 * vector streams through each tree. A leader that is inside one tree is a leaf of the other, so its port carries n in a
 * bcast or reduce, and 2n in an allreduce. It talks to at most five others, but a piece makes log2 p trips each way.
 * The trees keep rank order, except that the root of a reduce stands outside them, so that one needs a commutative op.
 * Two slabs of scratch space.
 */
public final class TwoTree {
    /** Two pieces of a chunk in each of two trees. */
    private static final int WIDTH = 4;

    private final Call call;
    private final Teams teams;
    private final List<Integer> members;
    private final Pieces halves;
    private final Pipeline pipeline;
    private final TeamChain team;

    private TwoTree(ScheduleBuilder steps, Call call, boolean withRoot) {
        this.call = call;
        this.teams = Teams.of(call);
        this.members = teams.leaders().stream()
                .filter(leader -> withRoot || leader != call.root())
                .toList();
        this.halves = Pieces.even(call.input(), 2, call.unit());
        this.pipeline = new Pipeline(steps, call, WIDTH, halves.get(0).bytes());
        this.team = new TeamChain(pipeline, teams, call.rank());
    }

    public static void bcast(ScheduleBuilder steps, Call call) {
        TwoTree trees = new TwoTree(steps, call, false);
        trees.run(trees::bcast);
    }

    public static void reduce(ScheduleBuilder steps, Call call) {
        TwoTree trees = new TwoTree(steps, call, false);
        trees.run(trees::reduce);
    }

    public static void allreduce(ScheduleBuilder steps, Call call) {
        TwoTree trees = new TwoTree(steps, call, true);
        trees.run(trees::allreduce);
    }

    public static double cost(CostModel call) {
        int ways = call.collective() == Collective.ALLREDUCE ? 2 : 1;
        CostModel leaders = call.amongLeaders(call.bytes());
        double chunks = Pipeline.chunks(call, WIDTH, call.bytes() / 2.0);
        double chunk = leaders.exchange(2, call.bytes() / chunks);
        double levels = Math.max(2, leaders.log());
        return ways
                * (chunks * chunk
                        + levels * (leaders.trips(1) + chunk)
                        + TeamChain.cost(call, 2, call.bytes() / chunks));
    }

    private void run(IntConsumer planHalf) {
        planHalf.accept(0);
        planHalf.accept(1);
        pipeline.run();
    }

    private void bcast(int half) {
        Lane data = output(half);
        if (teams.leader() != call.root()) {
            descend(InOrderTree.of(members, teams.leader(), half, call.root()), data);
            return;
        }
        if (call.isRoot() && !members.isEmpty()) {
            pipeline.send(-1, data, InOrderTree.top(members, half));
        }
        team.bcastFromLeader(0, data);
    }

    private void reduce(int half) {
        Lane input = pipeline.lane(halves.get(half));
        if (teams.leader() != call.root()) {
            InOrderTree place = InOrderTree.of(members, teams.leader(), half, call.root());
            ascend(place, input, () -> pipeline.scratch(input, 2), () -> pipeline.scratch(input, 1));
            return;
        }
        Lane partial = team.reduceToLeader(0, input, () -> call.isRoot() ? output(half) : pipeline.scratch(input, 2));
        if (call.isRoot() && members.isEmpty()) {
            pipeline.copy(0, partial, output(half));
        } else if (call.isRoot()) {
            pipeline.receiveReduce(0, partial, output(half), InOrderTree.top(members, half));
        }
    }

    private void allreduce(int half) {
        InOrderTree place = InOrderTree.of(members, teams.leader(), half, InOrderTree.NOBODY);
        Lane output = output(half);
        ascend(place, pipeline.lane(halves.get(half)), () -> output, () -> output);
        descend(place, output);
    }

    /**
     * A leader reduces its children's pieces with its team's, and sends that up. The top has the whole result at hop 0.
     */
    private void ascend(InOrderTree place, Lane input, Supplier<Lane> room, Supplier<Lane> resultRoom) {
        int hop = -place.depth();
        Lane result = team.reduceToLeader(hop, input, room);
        if (team.leads() && (!place.children().isEmpty() || place.parent() == InOrderTree.NOBODY)) {
            List<Lane> operands = new ArrayList<>();
            for (int child : place.children()) {
                operands.add(pipeline.scratch(input, 1));
                pipeline.receive(hop - 1, operands.get(operands.size() - 1), child);
            }
            operands.add(place.childrenBefore(), result);
            result = resultRoom.get();
            pipeline.fold(hop, operands, place.childrenBefore(), result);
        }
        if (team.leads() && place.parent() != InOrderTree.NOBODY) {
            pipeline.send(hop, result, place.parent());
        }
    }

    private void descend(InOrderTree place, Lane data) {
        if (team.leads()) {
            if (place.parent() != InOrderTree.NOBODY) {
                pipeline.receive(place.depth() - 1, data, place.parent());
            }
            place.children().forEach(child -> pipeline.send(place.depth(), data, child));
        }
        team.bcastFromLeader(place.depth(), data);
    }

    private Lane output(int half) {
        return pipeline.lane(halves.over(call.output()).get(half));
    }
}
