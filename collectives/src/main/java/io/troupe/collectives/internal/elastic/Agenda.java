package io.troupe.collectives.internal.elastic;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What each member of a new world has to do, as a pure function of all their {@link Position}s.
 *
 * <p>The members at the latest step finish it, keeping the shards that they have, and so the work that they have done. With
 * them are those that were cut off in the sum before, which are given its total. After that step the waiting members get the
 * state, and the shards are dealt evenly. Any other member is behind, and is on its own.
 */
final class Agenda {

    private Agenda() {}

    /** Empty if no member has a state to go on from. */
    static List<Stage> of(List<Position> positions, int shards, int self) {
        long latest = positions.stream().mapToLong(Position::step).max().orElseThrow();
        List<Stage> stages = latest < 0 ? start(positions, shards) : resume(positions, shards, latest);
        List<Stage> own =
                stages.stream().filter(stage -> stage.team().contains(self)).toList();
        return own.isEmpty() && latest >= 0
                ? List.of(new Stage.RunAlone(List.of(self), Deal.even(shards, List.of(new BitSet()))))
                : own;
    }

    private static List<Stage> start(List<Position> positions, int shards) {
        long step = positions.stream().mapToLong(Position::startStep).max().orElseThrow();
        if (step < 0) {
            return List.of();
        }
        int source = ranks(positions, position -> position.startStep() == step).get(0);
        List<Integer> all = ranks(positions, position -> true);
        return List.of(
                new Stage.PassState(join(List.of(source), all), step, true),
                new Stage.RunSteps(all, Deal.even(shards, Collections.nCopies(all.size(), new BitSet()))));
    }

    private static List<Stage> resume(List<Position> positions, int shards, long latest) {
        List<Integer> current = ranks(positions, position -> position.step() == latest);
        List<Integer> withTotal = ranks(positions, position -> position.step() == latest && position.hasTotal());
        List<Integer> cutOff = ranks(
                positions,
                position -> !withTotal.isEmpty()
                        && position.step() == latest - 1
                        && position.activity() == Position.Activity.SUMS);
        List<Integer> waiting = ranks(
                positions, position -> position.step() < latest && position.activity() == Position.Activity.WAITS);

        List<Stage> stages = new ArrayList<>();
        if (!cutOff.isEmpty()) {
            stages.add(new Stage.PassTotal(join(withTotal.subList(0, 1), cutOff)));
        }
        List<Integer> working = join(current, cutOff);
        Deal first = Deal.completing(
                shards,
                working.stream().map(rank -> positions.get(rank).shards()).toList());
        stages.add(new Stage.FinishStep(working, first));
        if (!waiting.isEmpty()) {
            stages.add(new Stage.PassState(join(working.subList(0, 1), waiting), latest + 1, false));
        }
        List<Integer> all = join(working, waiting).stream().sorted().toList();
        List<BitSet> held = all.stream()
                .map(rank -> working.contains(rank) ? first.hands().get(working.indexOf(rank)) : new BitSet())
                .toList();
        stages.add(new Stage.RunSteps(all, Deal.even(shards, held)));
        return stages;
    }

    private static List<Integer> ranks(List<Position> positions, Predicate<Position> which) {
        return IntStream.range(0, positions.size())
                .filter(rank -> which.test(positions.get(rank)))
                .boxed()
                .toList();
    }

    private static List<Integer> join(List<Integer> first, List<Integer> more) {
        return Stream.concat(first.stream(), more.stream()).distinct().toList();
    }
}
