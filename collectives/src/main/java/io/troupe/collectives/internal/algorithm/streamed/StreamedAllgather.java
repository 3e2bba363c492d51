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
import java.util.stream.IntStream;

/**
 * Allgather at the speed of the hosts' ports. The blocks of a run of ranks are a lane. Their leader collects it and
 * sends it to the other leaders, and all pass it through their teams. A run that has much more than its part of the
 * data would wait for its own port, so it is broadcast in shares instead. Any blocks. One trip, or two for such a run,
 * and a block enters a host once. No scratch space.
 */
public final class StreamedAllgather {
    private static final int DIRECT = -1;

    /** Some of a run's data, and which share of a broadcast it is, if any. */
    private record Part(Teams.Run run, Block data, int share) {}

    private StreamedAllgather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Teams teams = Teams.of(call);
        List<Part> parts = partsOf(call, teams);
        long longest =
                parts.stream().mapToLong(part -> part.data().bytes()).max().orElseThrow();
        Pipeline pipeline = new Pipeline(steps, call, parts.size(), longest);
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (Part part : parts) {
            Lane lane = pipeline.lane(part.data());
            int origin = part.run().team();
            if (origin == teams.own()) {
                collect(pipeline, call, teams.leader(), part);
            }
            if (part.share() == DIRECT) {
                team.sendToAll(origin, lane);
            } else {
                team.spread(origin, part.share(), lane);
            }
        }
        pipeline.run();
    }

    private static List<Part> partsOf(Call call, Teams teams) {
        int others = teams.count() - 1;
        List<Part> longestFirst = teams.runs().stream()
                .map(run -> new Part(run, call.received().range(run.first(), run.end()), DIRECT))
                .sorted(Comparator.comparingLong(part -> -part.data().bytes()))
                .toList();
        int spread = runsToSpread(CostModel.of(call), longestFirst, others);
        List<Part> parts = new ArrayList<>(longestFirst.subList(spread, longestFirst.size()));
        for (Part whole : longestFirst.subList(0, spread)) {
            Pieces shares = Pieces.even(whole.data(), others, call.unit());
            IntStream.range(0, others).forEach(share -> parts.add(new Part(whole.run(), shares.get(share), share)));
        }
        return parts;
    }

    /** Spreading a run relieves its own port, but adds to all the others, and costs a trip. */
    private static int runsToSpread(CostModel call, List<Part> longestFirst, int others) {
        double longest = (double) longestFirst.get(0).data().bytes();
        double least = call.exchange(0, 0, longest * others);
        double relayed = 0;
        int best = 0;
        for (int count = 1;
                count < longestFirst.size() && longestFirst.size() + count * (others - 1) <= Pipeline.MAX_WIDTH;
                count++) {
            relayed += longestFirst.get(count - 1).data().bytes() * (others - 1.0) / others;
            double unspread = (double) longestFirst.get(count).data().bytes() * others;
            double nanos = call.trips(1) + call.exchange(0, 0, relayed + Math.max(unspread, longest / others));
            if (nanos < least) {
                least = nanos;
                best = count;
            }
        }
        return best;
    }

    /**
     * Brings a part to the leader by hop 0. Every rank of the run sends something for its first part, even if it is
     * empty.
     */
    private static void collect(Pipeline pipeline, Call call, int leader, Part part) {
        for (int rank = part.run().first(); rank < part.run().end(); rank++) {
            Block block = call.received().get(rank);
            if (part.share() > 0 && part.data().overlap(block).bytes() == 0) {
                continue;
            }
            Lane into = pipeline.lane(part.data(), block);
            if (rank == call.rank() && rank == leader) {
                pipeline.copy(-1, Lane.moved(into, block, call.input()), into);
            } else if (rank == call.rank()) {
                pipeline.send(-1, Lane.moved(into, block, call.input()), leader);
            } else if (leader == call.rank()) {
                pipeline.receive(-1, into, rank);
            }
        }
    }

    public static int width(CostModel call) {
        return call.placement().runs();
    }

    public static double cost(CostModel call) {
        int runs = width(call);
        double total = (double) call.bytes() * call.ranks();
        double chunks = Pipeline.chunks(call, runs, total / runs);
        int hops = (double) call.longestBlock() * (call.teams() - 1) > total ? 2 : 1;
        double bytes = Math.max(total - total / call.teams(), (double) call.longestBlock());
        return Pipeline.cost(call, hops, 1, chunks, runs - 1, bytes) + TeamChain.cost(call, runs, total / chunks);
    }
}
