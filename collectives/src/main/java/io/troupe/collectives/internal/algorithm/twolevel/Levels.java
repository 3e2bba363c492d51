package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Method;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import java.util.List;

/** Plans the phases of a two-level algorithm, each a whole collective of its own within a team or among the leaders. */
final class Levels {
    private final ScheduleBuilder steps;
    private final Call call;
    private final Method oneLevel;
    private final Teams teams;

    Levels(ScheduleBuilder steps, Call call, Method oneLevel) {
        this.steps = steps;
        this.call = call;
        this.oneLevel = oneLevel;
        this.teams = Teams.orGroups(call);
    }

    /** The time of the leaders' phase and of these phases within a team, on so many bytes. */
    static double cost(CostModel call, Chooser oneLevel, long bytes, Collective... withinTeam) {
        boolean grouped = call.teams() == call.ranks();
        int each = Teams.groupSize(call.ranks());
        if (grouped && each == call.ranks()) {
            return CostModel.NEVER;
        }
        double nanos = oneLevel.cost(
                grouped
                        ? call.amongSome(call.collective(), (call.ranks() + each - 1) / each, bytes)
                        : call.amongLeaders(bytes));
        for (Collective phase : withinTeam) {
            nanos += oneLevel.cost(grouped ? call.amongSome(phase, each, bytes) : call.withinTeam(phase, bytes));
        }
        return nanos;
    }

    boolean leads() {
        return teams.leader() == call.rank();
    }

    boolean alone() {
        return teams.local().size() == 1;
    }

    int teamCount() {
        return teams.count();
    }

    /** Reduces the team's inputs to its leader, and says where the leader finds the result. */
    Block reduceToLeader(Block input, Block into) {
        if (alone()) {
            return input;
        }
        withinTeam(Collective.REDUCE, input, into);
        return into;
    }

    void bcastFromLeader(Block data) {
        withinTeam(Collective.BCAST, data, data);
    }

    /** A phase rooted at the team's leader. */
    void withinTeam(Collective collective, Block input, Block output) {
        phase(teams.local(), teams.leader(), collective, input, output);
    }

    /** A phase rooted at the call's root, which only leaders take part in. */
    void amongLeaders(Block input, Block output) {
        if (leads()) {
            phase(teams.leaders(), call.root(), call.shape().collective(), input, output);
        }
    }

    private void phase(List<Integer> ranks, int root, Collective collective, Block input, Block output) {
        Shape shape = new Shape(
                collective,
                ranks.indexOf(root),
                input.bytes(),
                Sizes.NONE,
                Sizes.NONE,
                call.unit(),
                call.shape().commutative(),
                input.equals(output));
        List<Integer> hosts = ranks.stream().map(call.place().hosts()::get).toList();
        Place place =
                new Place(ranks.indexOf(call.rank()), hosts, call.place().sharesMemory(), List.of(), List.of(), false);
        steps.phase(ranks, () -> oneLevel.plan(steps, new Call(shape, place, input, output, call.segment())));
    }
}
