package io.troupe.collectives.internal.algorithm;

import io.troupe.collectives.internal.algorithm.movement.BinomialBcast;
import io.troupe.collectives.internal.algorithm.movement.BinomialGather;
import io.troupe.collectives.internal.algorithm.movement.BinomialScatter;
import io.troupe.collectives.internal.algorithm.movement.BruckAllgather;
import io.troupe.collectives.internal.algorithm.movement.BruckAlltoall;
import io.troupe.collectives.internal.algorithm.movement.DirectAllgather;
import io.troupe.collectives.internal.algorithm.movement.DirectBarrier;
import io.troupe.collectives.internal.algorithm.movement.DirectBcast;
import io.troupe.collectives.internal.algorithm.movement.DisseminationBarrier;
import io.troupe.collectives.internal.algorithm.movement.LinearGather;
import io.troupe.collectives.internal.algorithm.movement.LinearScatter;
import io.troupe.collectives.internal.algorithm.movement.NeighborExchange;
import io.troupe.collectives.internal.algorithm.movement.PairwiseAlltoall;
import io.troupe.collectives.internal.algorithm.movement.PairwiseAlltoallv;
import io.troupe.collectives.internal.algorithm.movement.PipelineBcast;
import io.troupe.collectives.internal.algorithm.movement.RingAllgather;
import io.troupe.collectives.internal.algorithm.movement.ScatterAllgatherBcast;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Method;
import io.troupe.collectives.internal.algorithm.reduction.BinomialReduce;
import io.troupe.collectives.internal.algorithm.reduction.DirectReduction;
import io.troupe.collectives.internal.algorithm.reduction.HalvingReduceScatter;
import io.troupe.collectives.internal.algorithm.reduction.PairwiseReduceScatter;
import io.troupe.collectives.internal.algorithm.reduction.PipelineScan;
import io.troupe.collectives.internal.algorithm.reduction.RabenseifnerAllreduce;
import io.troupe.collectives.internal.algorithm.reduction.RabenseifnerReduce;
import io.troupe.collectives.internal.algorithm.reduction.RecursiveDoublingAllreduce;
import io.troupe.collectives.internal.algorithm.reduction.RecursiveDoublingScan;
import io.troupe.collectives.internal.algorithm.reduction.RingAllreduce;
import io.troupe.collectives.internal.algorithm.reduction.RingReduceScatter;
import io.troupe.collectives.internal.algorithm.streamed.Pipeline;
import io.troupe.collectives.internal.algorithm.streamed.StreamedAllgather;
import io.troupe.collectives.internal.algorithm.streamed.StreamedAllreduce;
import io.troupe.collectives.internal.algorithm.streamed.StreamedAlltoall;
import io.troupe.collectives.internal.algorithm.streamed.StreamedBcast;
import io.troupe.collectives.internal.algorithm.streamed.StreamedReduce;
import io.troupe.collectives.internal.algorithm.streamed.StreamedReduceScatter;
import io.troupe.collectives.internal.algorithm.streamed.TwoTree;
import io.troupe.collectives.internal.algorithm.twolevel.TwoLevel;
import io.troupe.collectives.internal.algorithm.twolevel.TwoLevelAllreduce;
import io.troupe.collectives.internal.algorithm.twolevel.TwoLevelBarrier;
import io.troupe.collectives.internal.algorithm.twolevel.TwoLevelBcast;
import io.troupe.collectives.internal.algorithm.twolevel.TwoLevelReduce;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** Every algorithm, by collective, and the choice among them. */
final class Catalogue {
    private static final Chooser QUICKEST = new Chooser() {
        @Override
        public void plan(ScheduleBuilder steps, Call call) {
            choose(CostModel.of(call)).method().plan(steps, call);
        }

        @Override
        public double cost(CostModel call) {
            return quickest(call).nanos;
        }
    };

    /** Loading all the algorithms would take a first call a tenth of a second. */
    private static final Map<Collective, List<Algorithm>> ALGORITHMS = new ConcurrentHashMap<>();

    private record Priced(Algorithm algorithm, double nanos) {}

    private Catalogue() {}

    static List<Algorithm> of(Collective collective) {
        return ALGORITHMS.computeIfAbsent(collective, Catalogue::list);
    }

    static Optional<Algorithm> named(Collective collective, String name) {
        return of(collective).stream()
                .filter(algorithm -> algorithm.name().equals(name))
                .findFirst();
    }

    /** The algorithm that costs least, or of equals the first. Each collective's first takes any call. */
    static Algorithm choose(CostModel call) {
        return quickest(call).algorithm;
    }

    private static Priced quickest(CostModel call) {
        List<Algorithm> algorithms = of(call.collective());
        Priced best = new Priced(algorithms.get(0), CostModel.NEVER);
        for (Algorithm algorithm : algorithms) {
            double nanos = algorithm.nanos(call);
            if (nanos < best.nanos) {
                best = new Priced(algorithm, nanos);
            }
        }
        return best;
    }

    private static List<Algorithm> list(Collective collective) {
        return switch (collective) {
            case BARRIER ->
                List.of(
                        new Algorithm("dissemination", DisseminationBarrier::plan, DisseminationBarrier::cost),
                        new Algorithm("direct", DirectBarrier::plan, DirectBarrier::cost).forNetworks(),
                        twoLevel(new TwoLevelBarrier(QUICKEST)));
            case BCAST ->
                List.of(
                        new Algorithm("binomial", BinomialBcast::plan, BinomialBcast::cost),
                        new Algorithm("scatter-allgather", ScatterAllgatherBcast::plan, ScatterAllgatherBcast::cost),
                        new Algorithm("pipeline", PipelineBcast::plan, CostModel::chain),
                        new Algorithm("direct", DirectBcast::plan, DirectBcast::cost),
                        streamed(StreamedBcast::plan, StreamedBcast::cost, CostModel::teams),
                        new Algorithm("two-tree", TwoTree::bcast, TwoTree::cost).forNetworks(),
                        twoLevel(new TwoLevelBcast(QUICKEST)));
            case GATHER ->
                List.of(
                        new Algorithm("linear", LinearGather::plan, LinearGather::cost),
                        new Algorithm("binomial", BinomialGather::plan, BinomialGather::cost));
            case GATHERV -> List.of(new Algorithm("linear", LinearGather::plan));
            // A scatter is a gather's messages in reverse, at the same cost.
            case SCATTER ->
                List.of(
                        new Algorithm("linear", LinearScatter::plan, LinearGather::cost),
                        new Algorithm("binomial", BinomialScatter::plan, BinomialGather::cost));
            case SCATTERV -> List.of(new Algorithm("linear", LinearScatter::plan));
            case ALLGATHER, ALLGATHERV ->
                List.of(
                        new Algorithm("direct", DirectAllgather::plan, DirectAllgather::cost),
                        new Algorithm("bruck", BruckAllgather::plan, BruckAllgather::cost),
                        new Algorithm("ring", RingAllgather::plan, RingAllgather::cost),
                        streamed(StreamedAllgather::plan, StreamedAllgather::cost, StreamedAllgather::width));
            case ALLTOALL ->
                List.of(
                        new Algorithm("pairwise", PairwiseAlltoall::plan, PairwiseAlltoall::cost),
                        new Algorithm("bruck", BruckAlltoall::plan, BruckAlltoall::cost),
                        streamed(StreamedAlltoall::plan, StreamedAlltoall::cost, CostModel::ranks));
            case ALLTOALLV -> List.of(new Algorithm("pairwise", PairwiseAlltoallv::plan));
            case REDUCE ->
                List.of(
                        new Algorithm("binomial", BinomialReduce::plan, BinomialReduce::cost),
                        new Algorithm("rabenseifner", RabenseifnerReduce::plan, RabenseifnerReduce::cost),
                        direct(DirectReduction::reduce).forNetworks(),
                        streamed(StreamedReduce::plan, StreamedReduce::cost, StreamedReduce::width),
                        new Algorithm("two-tree", TwoTree::reduce, TwoTree::cost)
                                .onlyIf(call -> !call.keepsRankOrder())
                                .forNetworks(),
                        twoLevel(new TwoLevelReduce(QUICKEST)));
            case ALLREDUCE ->
                List.of(
                        new Algorithm(
                                "recursive-doubling",
                                RecursiveDoublingAllreduce::plan,
                                RecursiveDoublingAllreduce::cost),
                        new Algorithm("rabenseifner", RabenseifnerAllreduce::plan, RabenseifnerAllreduce::cost),
                        new Algorithm("ring", RingAllreduce::plan, RingAllreduce::cost)
                                .onlyIf(call -> !call.keepsRankOrder()),
                        direct(DirectReduction::allreduce),
                        streamed(StreamedAllreduce::plan, StreamedAllreduce::cost, CostModel::teams),
                        new Algorithm("two-tree", TwoTree::allreduce, TwoTree::cost).forNetworks(),
                        twoLevel(new TwoLevelAllreduce(QUICKEST)));
            case REDUCE_SCATTER ->
                List.of(
                        new Algorithm("pairwise", PairwiseReduceScatter::plan, PairwiseReduceScatter::cost),
                        new Algorithm("halving", HalvingReduceScatter::plan, HalvingReduceScatter::cost),
                        new Algorithm("ring", RingReduceScatter::plan, RingReduceScatter::cost)
                                .onlyIf(call -> !call.keepsRankOrder())
                                .forNetworks(),
                        streamed(
                                StreamedReduceScatter::plan,
                                StreamedReduceScatter::cost,
                                StreamedReduceScatter::width));
            case SCAN -> scans(RecursiveDoublingScan::inclusive, PipelineScan::inclusive, DirectReduction::scan);
            case EXSCAN -> scans(RecursiveDoublingScan::exclusive, PipelineScan::exclusive, DirectReduction::exscan);
            case NEIGHBOR_ALLGATHER -> List.of(new Algorithm("direct", NeighborExchange::allgather));
            case NEIGHBOR_ALLTOALL -> List.of(new Algorithm("direct", NeighborExchange::alltoall));
        };
    }

    private static List<Algorithm> scans(Method doubling, Method pipeline, Method direct) {
        return List.of(
                new Algorithm("recursive-doubling", doubling, RecursiveDoublingScan::cost),
                new Algorithm("pipeline", pipeline, PipelineScan::cost),
                direct(direct).forNetworks());
    }

    private static Algorithm direct(Method reduction) {
        return new Algorithm("direct", reduction, DirectReduction::cost).onlyIf(DirectReduction::fits);
    }

    private static Algorithm streamed(Method method, ToDoubleFunction<CostModel> cost, ToIntFunction<CostModel> width) {
        return new Algorithm("streamed", method, cost)
                .onlyIf(call -> Pipeline.fits(call, width.applyAsInt(call)))
                .forNetworks();
    }

    private static Algorithm twoLevel(TwoLevel algorithm) {
        return new Algorithm("two-level", algorithm, algorithm::cost).forNetworks();
    }
}
