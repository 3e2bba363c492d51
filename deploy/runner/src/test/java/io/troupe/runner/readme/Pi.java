package io.troupe.runner.readme;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Op;

public class Pi {
    public static void main(String[] args) {
        try (Communicator world = Troupe.init()) {
            int strips = 1_000_000;
            double[] area = {0};
            for (int i = world.rank(); i < strips; i += world.size()) {
                double x = (i + 0.5) / strips;
                area[0] += 4 / (1 + x * x) / strips;
            }
            world.allreduce(area, Op.SUM);
            if (world.rank() == 0) {
                System.out.println("pi = " + (float) area[0]);
            }
        }
    }
}
