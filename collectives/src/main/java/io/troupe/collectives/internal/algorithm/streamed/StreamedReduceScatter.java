package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Reduce-scatter at the speed of the hosts' ports. The shares of a run of ranks are a lane, which their leader owns.
 * Each team reduces a piece to its leader, which sends it to the owner. That reduces the teams' pieces in order and
 * hands out the result. Any op and shares. One trip, and a byte of the vector leaves a host once. Under four slabs of
 * scratch space.
 */
public final class StreamedReduceScatter {
    private StreamedReduceScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Teams teams = Teams.of(call);
        Pieces shares = Pieces.of(call.input(), call.shape().received());
        List<Teams.Run> runs = new ArrayList<>(teams.runs());
        runs.sort(Comparator.comparingInt(run -> Math.floorMod(run.team() - teams.own() - 1, teams.count())));
        long longest = runs.stream()
                .mapToLong(run -> shares.range(run.first(), run.end()).bytes())
                .max()
                .orElseThrow();
        Pipeline pipeline = new Pipeline(steps, call, width(CostModel.of(call)), longest);
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (Teams.Run run : runs) {
            Block whole = shares.range(run.first(), run.end());
            Lane input = pipeline.lane(whole);
            int owner = teams.leaders().get(run.team());
            // In place the output lies across other ranks' shares, and their pieces of this chunk have left by hop 1.
            Lane output =
                    Lane.moved(pipeline.lane(whole, shares.get(call.rank())), shares.get(call.rank()), call.output());
            if (owner != call.rank()) {
                team.reduceToOwner(owner, input, input);
                if (run.first() <= call.rank() && call.rank() < run.end()) {
                    pipeline.receive(1, output, owner);
                }
            } else if (teams.local().size() == 1
                    && whole.space() != call.output().space()) {
                team.reduceToOwner(owner, input, output);
            } else {
                Lane result = pipeline.scratch(input, 1);
                team.reduceToOwner(owner, input, result);
                for (int rank = run.first(); rank < run.end(); rank++) {
                    Lane part = pipeline.lane(whole, shares.get(rank));
                    Lane share = chunk -> part.piece(chunk).moved(input.piece(chunk), result.piece(chunk));
                    if (rank == owner) {
                        pipeline.copy(1, share, output);
                    } else {
                        pipeline.send(1, share, rank);
                    }
                }
            }
        }
        pipeline.run();
    }

    /** A leader receives a piece from every team for each run of its own. */
    public static int width(CostModel call) {
        return call.teams() * (call.keepsRankOrder() ? 1 : call.placement().mostRunsOnAHost());
    }

    public static double cost(CostModel call) {
        int runs = call.placement().runs();
        double total = (double) call.bytes() * call.ranks();
        double largestShares = Math.max(
                (double) call.longestBlock(),
                (double) call.bytes() * call.placement().mostOnAHost());
        double arriving = (call.teams() - 1) * largestShares;
        double chunks = Pipeline.chunks(call, width(call), total / runs);
        return Pipeline.cost(call, 1, 1, chunks, runs - 1, Math.max(total - total / call.teams(), arriving))
                + TeamChain.cost(call, runs, total / chunks);
    }
}
