package io.troupe.collectives.internal.algorithm.simulation;

import io.troupe.collectives.internal.algorithm.model.Planners;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Schedule;
import java.util.List;
import java.util.Locale;

/**
 * Prints the simulated figures of docs/performance.md: the cells of {@code deploy/across-hosts} on its networks, and
 * calls of 64 and 1,024 ranks on a cloud's.
 */
public final class Predictions {
    private static final long MIB = 1 << 20;

    private record Cell(Collective collective, long bytes) {
        @Override
        public String toString() {
            return "`" + collective.name().toLowerCase(Locale.ROOT) + ":" + bytes + "`";
        }
    }

    private static final List<Cell> ON_FOUR_HOSTS = List.of(
            new Cell(Collective.ALLREDUCE, 8),
            new Cell(Collective.ALLREDUCE, 64 << 10),
            new Cell(Collective.ALLREDUCE, MIB),
            new Cell(Collective.ALLREDUCE, 16 * MIB),
            new Cell(Collective.BCAST, 16 * MIB),
            new Cell(Collective.ALLGATHER, MIB),
            new Cell(Collective.ALLTOALL, MIB),
            new Cell(Collective.REDUCE_SCATTER, MIB));

    private static final List<Cell> ON_MANY_HOSTS = List.of(
            new Cell(Collective.ALLREDUCE, 8),
            new Cell(Collective.ALLREDUCE, MIB),
            new Cell(Collective.ALLREDUCE, 16 * MIB),
            new Cell(Collective.BCAST, 16 * MIB),
            new Cell(Collective.ALLGATHER, 64 << 10),
            new Cell(Collective.REDUCE_SCATTER, 64 << 10));

    private Predictions() {}

    public static void main(String[] args) {
        List<Network> emulated = List.of(Network.EMULATED_ZONE, Network.EMULATED_REGION);
        System.out.println(
                "| Ranks | Hosts | Cell | Algorithm | Zone, ms | Over the limit | Region, ms | Over the limit |");
        ON_FOUR_HOSTS.forEach(cell -> print(cell, 4, 4, emulated));
        // One way of a pingpong is a bcast between two ranks.
        print(new Cell(Collective.BCAST, MIB), 2, 2, emulated);
        ON_MANY_HOSTS.forEach(cell -> print(cell, 64, 64, Network.CLOUD));
        ON_MANY_HOSTS.forEach(cell -> print(cell, 64, 8, Network.CLOUD));
        ON_MANY_HOSTS.forEach(cell -> print(cell, 1024, 128, Network.CLOUD));
    }

    private static void print(Cell cell, int ranks, int hostCount, List<Network> networks) {
        List<Integer> hosts = Scenario.hosts(ranks, ranks / hostCount);
        List<Schedule> schedules =
                Scenario.of(cell.collective, hosts, cell.bytes).plan(Planners.automatic());
        System.out.printf(
                Locale.ROOT,
                "| %,d | %d | %s | `%s` |",
                ranks,
                hostCount,
                cell,
                schedules.get(0).algorithm());
        for (Network network : networks) {
            double nanos = Simulator.nanos(schedules, hosts, network);
            System.out.printf(
                    Locale.ROOT,
                    " %.2f | %.2f |",
                    nanos / 1e6,
                    nanos / network.limit(cell.collective, hosts, cell.bytes));
        }
        System.out.println();
    }
}
