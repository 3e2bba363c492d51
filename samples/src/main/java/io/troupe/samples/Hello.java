package io.troupe.samples;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import picocli.CommandLine.Command;

/** The smallest job. */
@Command(name = "hello", description = "Each rank joins the world and says who it is.")
public final class Hello {
    private Hello() {}

    /** Prints one line on each rank. */
    public static void main(String[] args) {
        // Parsing nothing would cost a tenth of this job's time.
        if (args.length > 0) {
            Arguments.parse(new Hello(), args);
        }
        try (Communicator world = Troupe.init()) {
            System.out.println("Hello from rank " + world.rank() + " of " + world.size());
        }
    }
}
