package io.troupe.samples.bench;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.ElasticLoop;
import java.util.stream.IntStream;

/** One step of an elastic loop with a shard for each rank, whose state is as large as its total. */
final class LoopTrial {

    private LoopTrial() {}

    /** Collective. The world must be that of {@code Troupe.init()}. */
    static Trial of(Communicator world, Cell cell) {
        Operands arrays = new Operands(cell, world.rank(), 1, 1);
        double[] total = arrays.output();
        double[][] parts = new double[world.size()][];
        ElasticLoop loop = ElasticLoop.join(world.size(), arrays.in);
        ElasticLoop.Task<double[]> task = (shard, part) -> {
            if (parts[shard] == null) {
                parts[shard] = IntStream.range(0, part.length)
                        .mapToDouble(at -> Operands.value(shard, at))
                        .toArray();
            }
            System.arraycopy(parts[shard], 0, part, 0, part.length);
        };
        return arrays.expecting(at -> Operands.sum(world.size(), at), () -> {
                    loop.step();
                    loop.sum(total, task);
                })
                .releasing(loop::close);
    }
}
