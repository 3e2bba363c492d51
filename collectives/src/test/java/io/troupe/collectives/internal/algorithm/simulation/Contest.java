package io.troupe.collectives.internal.algorithm.simulation;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.algorithm.model.Planners;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Schedule;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The simulated time of each algorithm on one call, beside the cost model's choice.
 *
 * @param nanos by algorithm, leaving out those whose schedules are too long to simulate
 */
record Contest(String chosen, Map<String, Double> nanos) {
    private static final Set<String> FOR_SEVERAL_HOSTS = Set.of("streamed", "two-tree", "two-level");

    /** One for each network, or none if the choice has more than {@code maxSteps} steps over all ranks. */
    static Map<Network, Contest> of(Scenario scenario, List<Network> networks, long maxSteps) {
        Schedule choice = scenario.plan(Planners.automatic(), scenario.size() - 1);
        Map<Network, Contest> contests = new LinkedHashMap<>();
        if ((long) choice.steps().size() * scenario.size() > maxSteps) {
            return contests;
        }
        networks.forEach(network -> contests.put(network, new Contest(choice.algorithm(), new LinkedHashMap<>())));
        boolean oneHost = Set.copyOf(scenario.hosts()).size() == 1;
        for (String algorithm : Planner.algorithms(scenario.collective())) {
            if (oneHost && FOR_SEVERAL_HOSTS.contains(algorithm)) {
                continue;
            }
            Planner planner = Planners.forcing(scenario.collective(), algorithm);
            Schedule typical = scenario.plan(planner, scenario.size() - 1);
            if (typical.algorithm().equals(algorithm) && (long) typical.steps().size() * scenario.size() <= maxSteps) {
                List<Schedule> schedules = scenario.plan(planner);
                contests.forEach((network, contest) ->
                        contest.nanos.put(algorithm, Simulator.nanos(schedules, scenario.hosts(), network)));
            }
        }
        return contests;
    }

    String best() {
        return Collections.min(nanos.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    double chosenNanos() {
        return nanos.get(chosen);
    }

    /** The chosen algorithm's time over the best one's. */
    double regret() {
        return chosenNanos() / nanos.get(best());
    }
}
