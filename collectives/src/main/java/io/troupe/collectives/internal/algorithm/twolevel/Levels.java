package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Method;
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
        this.teams = Teams.of(call);
    }

    boolean leads() {
        return teams.leader() == call.rank();
    }

    boolean alone() {
        return teams.local().size() == 1;
    }

    int teamCount() {
        return teams.leaders().size();
    }

    /** Reduces the team's inputs to its leader, and says where the leader finds the result. */
    Block reduceToLeader(Block input, Block into) {
        if (alone()) {
            return input;
        }
        withinTeam(oneLevel, Collective.REDUCE, input, into);
        return into;
    }

    void bcastFromLeader(Block data) {
        withinTeam(oneLevel, Collective.BCAST, data, data);
    }

    /** A phase rooted at the team's leader. */
    void withinTeam(Method method, Collective collective, Block input, Block output) {
        phase(method, teams.local(), teams.leader(), collective, input, output);
    }

    /** A phase rooted at the call's root, which only leaders take part in. */
    void amongLeaders(Block input, Block output) {
        if (leads()) {
            phase(oneLevel, teams.leaders(), call.root(), call.shape().collective(), input, output);
        }
    }

    private void phase(Method method, List<Integer> ranks, int root, Collective collective, Block input, Block output) {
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
        Place place = new Place(ranks.indexOf(call.rank()), hosts, List.of(), List.of(), false);
        steps.phase(ranks, () -> method.plan(steps, new Call(shape, place, input, output, call.segment())));
    }
}
