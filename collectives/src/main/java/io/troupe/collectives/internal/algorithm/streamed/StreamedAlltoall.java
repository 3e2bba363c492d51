package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Each pair of ranks swaps its equal blocks directly, with many pieces under way. One trip, and each byte crosses a
 * link once. In place it needs a slab of scratch space, and else none.
 */
public final class StreamedAlltoall {
    private StreamedAlltoall() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Pipeline pipeline = new Pipeline(steps, call, call.size(), call.agreedBytes());
        for (int distance = 1; distance <= call.size(); distance++) {
            int peer = call.ahead(distance);
            Lane from = pipeline.lane(call.sent().get(peer));
            Lane into = pipeline.lane(call.received().get(peer));
            if (peer == call.rank()) {
                pipeline.copy(0, from, into);
            } else {
                Lane outgoing = call.input().equals(call.output()) ? pipeline.scratch(from, 1) : from;
                pipeline.copy(0, from, outgoing);
                pipeline.send(0, outgoing, peer);
                pipeline.receive(0, into, peer);
            }
        }
        pipeline.run();
    }

    public static double cost(CostModel call) {
        double others = call.ranks() - 1;
        double chunks = Pipeline.chunks(call, call.ranks(), (double) call.bytes());
        return call.trips(1) + call.exchange(chunks * others, others * call.bytes());
    }
}
