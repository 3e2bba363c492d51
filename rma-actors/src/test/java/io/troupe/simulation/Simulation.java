package io.troupe.simulation;

import io.troupe.runtime.internal.rank.Contexts;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/** Runs seeds, and says which failed. {@code deploy/simulate} starts it. */
public final class Simulation {
    private static final Pattern SEEDS = Pattern.compile("(\\d{1,15})(?:\\.\\.(\\d{1,15}))?");
    private static final String USAGE =
            "usage: simulate --seeds FIRST..LAST [--ranks N | --loop] [--history]\n       simulate --counts RANKS";
    private static final int MOST_HISTORIES = 3;

    /** The digest covers every event of every seed. */
    record Result(long seeds, List<String> failures, long digest) {
        @Override
        public String toString() {
            return seeds + " seeds, " + failures.size() + " failed, digest "
                    + HexFormat.of().toHexDigits(digest);
        }
    }

    private Simulation() {}

    public static void main(String[] args) {
        List<String> words = List.of(args);
        java.util.regex.Matcher seeds = SEEDS.matcher(option(words, "--seeds", ""));
        String ranks = option(words, words.contains("--counts") ? "--counts" : "--ranks", "0");
        if (!ranks.matches("\\d{1,5}") || !(seeds.matches() || words.contains("--counts"))) {
            System.err.println(USAGE);
            System.exit(2);
        } else if (words.contains("--counts")) {
            System.out.println(JoinCosts.at(Integer.parseInt(ranks)));
        } else {
            long first = Long.parseLong(seeds.group(1));
            Result result = run(
                    first,
                    seeds.group(2) == null ? first : Long.parseLong(seeds.group(2)),
                    words.contains("--loop") ? LoopRun::new : seed -> new Run(seed, Integer.parseInt(ranks)),
                    words.contains("--history"),
                    System.out::println);
            System.out.println(result);
            System.exit(result.failures.isEmpty() ? 0 : 1);
        }
    }

    private static String option(List<String> words, String name, String otherwise) {
        int at = words.indexOf(name);
        return at < 0 || at + 1 == words.size() ? otherwise : words.get(at + 1);
    }

    static Result run(
            long first, long last, LongFunction<Scenario> scenarios, boolean histories, Consumer<String> out) {
        List<String> failures = new ArrayList<>();
        long digest = 0;
        PrintStream log = System.err;
        // The faults make the ranks log warnings by the thousand.
        System.setErr(histories ? log : new PrintStream(OutputStream.nullOutputStream()));
        try {
            for (long seed = first; seed <= last; seed++) {
                Scenario run = scenarios.apply(seed);
                EventQueue events = run.cluster().events;
                try {
                    run.execute();
                    if (histories) {
                        out.accept(events.history());
                    }
                } catch (AssertionError | RuntimeException e) {
                    failures.add(
                            "seed " + seed + " failed on " + run.cluster().hosts.size() + " ranks: " + e.getMessage());
                    out.accept((failures.size() <= MOST_HISTORIES ? events.history() + "\n" : "")
                            + failures.get(failures.size() - 1));
                    if (histories) {
                        e.printStackTrace(log);
                    }
                }
                digest = Contexts.derive(digest, events.digest());
            }
        } finally {
            System.setErr(log);
        }
        return new Result(last - first + 1, failures, digest);
    }
}
