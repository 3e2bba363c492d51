package io.troupe.collectives.internal.algorithm.simulation;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Collective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints, as CSV, the simulated time of every algorithm over a grid of calls, and how the cost model's choice compares.
 * Arguments: the rank counts, separated by commas, then any collectives to keep to.
 */
public final class Survey {
    static final List<Collective> WITH_A_CHOICE = Arrays.stream(Collective.values())
            .filter(collective -> Planner.algorithms(collective).size() > 1 && collective != Collective.ALLGATHERV)
            .toList();

    private static final long[] BYTES = {8, 1 << 10, 8 << 10, 64 << 10, 512 << 10, 4 << 20, 32 << 20};
    private static final long MAX_TOTAL_BYTES = 1L << 30;
    private static final long MAX_STEPS = 2_500_000;
    private static final int MOST_ON_A_HOST = 64;
    private static final int SHARING_A_HOST = 8;

    record Point(Collective collective, int ranks, int ranksPerHost, long bytes) {
        Scenario scenario() {
            return Scenario.of(collective, Scenario.hosts(ranks, ranksPerHost), bytes);
        }

        boolean onOneHost() {
            return ranksPerHost == ranks;
        }

        List<Network> networks() {
            return onOneHost() ? List.of(Network.ZONE) : Network.CLOUD;
        }
    }

    private Survey() {}

    public static void main(String[] args) {
        List<Collective> named =
                Arrays.stream(args).skip(1).map(Collective::valueOf).toList();
        System.out.println(
                "collective,ranks,ranks a host,bytes,network,chosen,best,chosen/best,chosen/limit,microseconds");
        for (Collective collective : named.isEmpty() ? WITH_A_CHOICE : named) {
            Arrays.stream(args[0].split(",", -1))
                    .flatMap(ranks -> points(collective, Integer.parseInt(ranks)).stream())
                    .forEach(Survey::print);
        }
    }

    /** Every size on three layouts: a host for each rank, eight ranks to a host, and all on one. */
    static List<Point> points(Collective collective, int ranks) {
        List<Point> points = new ArrayList<>();
        for (int ranksPerHost : IntStream.of(1, Math.min(SHARING_A_HOST, ranks), ranks)
                .distinct()
                .toArray()) {
            for (long bytes : collective == Collective.BARRIER ? new long[] {0} : BYTES) {
                if (ranksPerHost <= MOST_ON_A_HOST
                        && (Scenario.hasOneVector(collective) || bytes * ranks <= MAX_TOTAL_BYTES)) {
                    points.add(new Point(collective, ranks, ranksPerHost, bytes));
                }
            }
        }
        return points;
    }

    private static void print(Point point) {
        String call = "%s,%d,%d,%d".formatted(point.collective(), point.ranks(), point.ranksPerHost(), point.bytes());
        Map<Network, Contest> contests = Contest.of(point.scenario(), point.networks(), MAX_STEPS);
        if (contests.isEmpty()) {
            System.out.println(call + ",,too long to simulate,,,,");
        }
        contests.forEach((network, contest) -> {
            double limit = network.limit(point.collective(), point.scenario().hosts(), point.bytes());
            System.out.printf(
                    Locale.ROOT,
                    "%s,%s,%s,%s,%.2f,%s,%s%n",
                    call,
                    point.onOneHost() ? "none" : network,
                    contest.chosen(),
                    contest.best(),
                    contest.regret(),
                    point.onOneHost() ? "" : String.format(Locale.ROOT, "%.2f", contest.chosenNanos() / limit),
                    contest.nanos().entrySet().stream()
                            .map(entry ->
                                    String.format(Locale.ROOT, "%s=%.1f", entry.getKey(), entry.getValue() / 1000))
                            .collect(Collectors.joining(" ")));
        });
    }
}
