package io.troupe.samples.heat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.collectives.Communicator;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.util.Arrays;

/** Work on files that one rank does for all. */
final class RankZero {
    interface Chore {
        void run() throws IOException;
    }

    private RankZero() {}

    /** Collective: returns once the chore is done, or throws on every rank that it could not be. */
    static void does(Communicator ranks, String what, Chore chore) {
        byte[] problem = {};
        if (ranks.rank() == 0) {
            try {
                chore.run();
            } catch (IOException e) {
                problem = describe(e).getBytes(UTF_8);
            }
        }
        int[] length = {problem.length};
        ranks.bcast(length, 0);
        if (length[0] > 0) {
            problem = Arrays.copyOf(problem, length[0]);
            ranks.bcast(problem, 0);
            throw new UsageException("heat: cannot " + what + ": " + new String(problem, UTF_8));
        }
    }

    /** A subclass's message may be a path alone, with the reason in the class's name. */
    private static String describe(IOException e) {
        return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
    }
}
