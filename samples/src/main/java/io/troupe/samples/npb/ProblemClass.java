package io.troupe.samples.npb;

import io.troupe.samples.Arguments;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The sizes of the NAS Parallel Benchmarks, from small to large. */
public enum ProblemClass {
    S,
    W,
    A;

    private static final class Options {
        @Option(names = "--class", paramLabel = "S|W|A", description = "The problem's size. Default: S.")
        ProblemClass size = S;
    }

    /** Reads the command line of a sample whose one option is {@code --class}. */
    public static ProblemClass parse(String sample, String... arguments) {
        Options options = new Options();
        Arguments.parse(CommandSpec.forAnnotatedObject(options).name(sample), arguments);
        return options.size;
    }
}
