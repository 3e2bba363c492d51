package example;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** A program with no launcher and no actors, whose copies meet through a shared folder: {@code Service RANK SIZE FOLDER}. */
public final class Service {
    private static final int ROUNDS = 3;
    private static final long PATIENCE_MILLIS = 120_000;

    private Service() {}

    public static void main(String[] args) {
        int rank = Integer.parseInt(args[0]);
        int size = Integer.parseInt(args[1]);
        for (int round = 1; round <= ROUNDS; round++) {
            Path folder = Path.of(args[2], "round-" + round);
            long[] counts = {(rank + 1L) * round};
            try (Communicator world = Troupe.connect(rank, size, mine -> allgather(folder, rank, size, mine))) {
                world.allreduce(counts, Op.SUM);
            }
            System.out.println("round " + round + ": total " + counts[0]);
        }
    }

    private static List<String> allgather(Path folder, int rank, int size, String mine)
            throws IOException, InterruptedException, TimeoutException {
        Path draft = Files.writeString(Files.createDirectories(folder).resolve(rank + ".draft"), mine);
        Files.move(draft, folder.resolve("rank-" + rank), StandardCopyOption.ATOMIC_MOVE);
        List<String> all = new ArrayList<>();
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        while (all.size() < size) {
            Path next = folder.resolve("rank-" + all.size());
            if (Files.exists(next)) {
                all.add(Files.readString(next));
            } else if (System.currentTimeMillis() < deadline) {
                Thread.sleep(10);
            } else {
                throw new TimeoutException("nobody wrote " + next);
            }
        }
        return all;
    }
}
