package io.troupe.samples.wordcount;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.ObjectOperations;
import io.troupe.collectives.Troupe;
import io.troupe.samples.Arguments;
import io.troupe.samples.UsageException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Map, shuffle and reduce with objects. Each rank counts a share of the text, an alltoall brings all counts of a word to
 * one rank, and a reduce merges the ranks' commonest words.
 */
@Command(
        name = "wordcount",
        description = "Counts the words of UTF-8 text files, which every rank must be able to read.")
public final class WordCount {
    private static final int MAX_TOP = 1_000_000;

    @Option(names = "--top", paramLabel = "N", description = "How many of the commonest words to list (default 20).")
    private int top = 20;

    @Parameters(arity = "1..*", paramLabel = "FILE")
    private List<Path> files = List.of();

    private record Count(String word, long times) {}

    private record Summary(long words, long distinct, List<Count> commonest) {}

    private WordCount() {}

    /** Rank 0 prints a line for each of the commonest words, and the totals. */
    public static void main(String[] args) {
        WordCount job = parse(args);
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        try (Communicator world = Troupe.init()) {
            job.run(world, out::println);
        }
    }

    static WordCount parse(String... args) {
        WordCount job = Arguments.parse(new WordCount(), args);
        if (job.top < 0 || job.top > MAX_TOP) {
            throw new UsageException("wordcount: --top is " + job.top + " but must be from 0 to " + MAX_TOP);
        }
        return job;
    }

    void run(Communicator world, Consumer<String> out) {
        ObjectOperations objects = world.objects().allow(Summary.class, Count.class);
        Map<String, Long> counted = new Corpus(world, files).countOwnShare();

        Map<String, Long> owned = new HashMap<>();
        for (Map<String, Long> part : objects.alltoall(byOwner(counted, world.size()))) {
            part.forEach((word, times) -> owned.merge(word, times, Long::sum));
        }

        Summary all = objects.reduce(summarize(owned), this::merge, 0);
        if (all != null) {
            all.commonest().forEach(count -> out.accept(count.times() + " " + count.word()));
            out.accept(all.words() + " words, " + all.distinct() + " distinct");
        }
    }

    private static List<Map<String, Long>> byOwner(Map<String, Long> counts, int ranks) {
        List<Map<String, Long>> parts =
                Stream.<Map<String, Long>>generate(HashMap::new).limit(ranks).toList();
        counts.forEach((word, times) ->
                parts.get(Math.floorMod(word.hashCode(), ranks)).put(word, times));
        return parts;
    }

    private Summary summarize(Map<String, Long> counts) {
        return new Summary(
                counts.values().stream().mapToLong(Long::longValue).sum(),
                counts.size(),
                commonest(counts.entrySet().stream().map(entry -> new Count(entry.getKey(), entry.getValue()))));
    }

    private Summary merge(Summary left, Summary right) {
        return new Summary(
                left.words() + right.words(),
                left.distinct() + right.distinct(),
                commonest(Stream.concat(left.commonest().stream(), right.commonest().stream())));
    }

    private List<Count> commonest(Stream<Count> counts) {
        return counts.sorted(Comparator.comparingLong(Count::times).reversed().thenComparing(Count::word))
                .limit(top)
                .toList();
    }
}
