package io.troupe.runner.node;

import io.troupe.runner.util.UsageException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which rank of which job this node is, from its options or else from whatever started it.
 *
 * @param slurmStep as JOB.STEP, if the ranks are the tasks of one Slurm step
 */
public record NodeIdentity(int rank, int size, String seed, Optional<String> slurmStep) {
    private static final List<String> RANK = List.of("TROUPE_RANK", "JOB_COMPLETION_INDEX", "SLURM_PROCID");
    private static final String STEP_TASKS = "SLURM_STEP_NUM_TASKS";
    private static final String JOB_TASKS = "SLURM_NTASKS";
    private static final List<String> SIZE = List.of("TROUPE_SIZE", STEP_TASKS, JOB_TASKS);
    private static final List<String> NODES = List.of("SLURM_STEP_NODELIST", "SLURM_JOB_NODELIST");

    private static final Pattern RANGES = Pattern.compile("\\[(\\d+)[^\\]]*]");

    /** An option that was not given is null. */
    public static NodeIdentity of(
            @Nullable Integer rank, @Nullable Integer size, @Nullable String seed, Map<String, String> environment) {
        int ranks = size != null ? size : number("--size", SIZE, environment);
        int own = rank != null ? rank : number("--rank", RANK, environment);
        if (ranks < 1) {
            throw new UsageException("--size is " + ranks + ", but a job has at least 1 rank");
        }
        if (own < 0 || own >= ranks) {
            throw new UsageException("--rank is " + own + ", but a job of " + ranks + " has ranks 0 to " + (ranks - 1));
        }
        String first = Optional.ofNullable(seed)
                .or(() -> firstSet(List.of("TROUPE_SEED"), environment).map(Map.Entry::getValue))
                .or(() -> firstSet(NODES, environment).map(nodes -> firstSlurmNode(nodes.getValue())))
                .or(() -> ranks == 1 ? Optional.of("127.0.0.1") : Optional.empty())
                .orElseThrow(() -> missing("--seed", List.of("TROUPE_SEED", NODES.get(0), NODES.get(1))));
        return new NodeIdentity(own, ranks, first, slurmStep(ranks, rank == null, environment));
    }

    /**
     * A member of an elastic job. If its rank is below the size, it is one of those that begin the loop. Without a rank, or once it has
     * been restarted, it only joins a loop that is running.
     */
    public static NodeIdentity ofMember(
            @Nullable Integer rank,
            @Nullable Integer size,
            @Nullable String seed,
            boolean restarted,
            Map<String, String> environment) {
        boolean hasRank = rank != null || firstSet(RANK, environment).isPresent();
        if (!hasRank && size != null) {
            throw new UsageException(
                    "--size is for the members that begin a loop, which also need --rank; to join a running loop, give neither");
        }
        if (!hasRank) {
            // The size is only there to be no more than the rank.
            return new NodeIdentity(1, 1, of(0, 2, seed, environment).seed(), Optional.empty());
        }
        int first =
                size != null ? size : firstSet(SIZE, environment).isPresent() ? number("--size", SIZE, environment) : 1;
        int own = rank != null ? rank : number("--rank", RANK, environment);
        if (own >= 0 && own < first && !restarted) {
            return of(rank, first, seed, environment);
        }
        if (own < 0 || first < 1) {
            throw new UsageException(
                    "--rank is " + own + " and --size is " + first + ", but they must be at least 0 and 1");
        }
        return new NodeIdentity(
                Math.max(own, first), first, of(0, 2, seed, environment).seed(), Optional.empty());
    }

    /** Whether it is a member of an elastic job that can only join a running loop. */
    public boolean isNewcomer() {
        return rank >= size;
    }

    /** A job that reaches beyond the step has ranks with other numbers or none, and could not agree on them. */
    private static Optional<String> slurmStep(int size, boolean rankFromEnvironment, Map<String, String> environment) {
        boolean rankFromSlurm = rankFromEnvironment
                && firstSet(RANK, environment)
                        .filter(variable -> variable.getKey().equals("SLURM_PROCID"))
                        .isPresent();
        // A batch script has SLURM_NTASKS too, whatever it goes on to start.
        List<String> tasks = rankFromSlurm ? List.of(STEP_TASKS, JOB_TASKS) : List.of(STEP_TASKS);
        String step = firstSet(List.of("SLURM_STEP_ID", "SLURM_STEPID"), environment)
                .map(Map.Entry::getValue)
                .orElse("");
        return firstSet(tasks, environment)
                .filter(count -> count.getValue().equals(Integer.toString(size)))
                .flatMap(all -> firstSet(List.of("SLURM_JOB_ID", "SLURM_JOBID"), environment))
                .map(job -> job.getValue() + "." + step);
    }

    /** Slurm puts task 0 on the first node of a list such as {@code gpu[07-09,12],login1}. */
    private static String firstSlurmNode(String nodes) {
        Matcher ranges = RANGES.matcher(nodes);
        return ranges.replaceAll("$1").split(",", -1)[0];
    }

    private static int number(String option, List<String> variables, Map<String, String> environment) {
        Map.Entry<String, String> set = firstSet(variables, environment).orElseThrow(() -> missing(option, variables));
        try {
            return Integer.parseInt(set.getValue());
        } catch (NumberFormatException e) {
            throw new UsageException(set.getKey() + " is '" + set.getValue() + "', which is not a whole number");
        }
    }

    private static Optional<Map.Entry<String, String>> firstSet(List<String> names, Map<String, String> environment) {
        return names.stream()
                .map(name -> Map.entry(name, environment.getOrDefault(name, "")))
                .filter(variable -> !variable.getValue().isEmpty())
                .findFirst();
    }

    private static UsageException missing(String option, List<String> variables) {
        return new UsageException("give " + option + ", or set one of " + String.join(", ", variables));
    }
}
