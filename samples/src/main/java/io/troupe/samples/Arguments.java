package io.troupe.samples;

import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Reads a sample's command line. */
public final class Arguments {
    private Arguments() {}

    /**
     * Fills in and returns an object with picocli's annotations. Call it before joining the world, so that a mistake
     * is reported at once.
     *
     * @throws UsageException if the arguments do not fit, or ask for {@code --help}
     */
    public static <T> T parse(T options, String... arguments) {
        CommandLine line = new CommandLine(options).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        line.getCommandSpec()
                .addOption(OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build());
        try {
            if (line.parseArgs(arguments).isUsageHelpRequested()) {
                throw new UsageException.HelpRequested(line.getUsageMessage(Ansi.OFF));
            }
            return options;
        } catch (ParameterException e) {
            // Picocli would wrap what an option's own method says in that method's signature.
            Throwable problem = e.getCause() instanceof UsageException own ? own : e;
            throw new UsageException(line.getCommandName() + ": " + problem.getMessage());
        }
    }
}
