import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The job that e2e adds to the image, as a user would add theirs. Its first argument says what it does. */
public final class Probe {
    private static final int MIB = 1 << 20;

    private Probe() {}

    public static void main(String[] args) throws Exception {
        try (Communicator world = Troupe.init()) {
            System.out.println("joined as rank " + world.rank());
            switch (args[0]) {
                case "echo" -> echo(List.of(args).subList(1, args.length));
                case "limits" -> limits();
                case "throw" -> throwOnLastRank(world, args[1]);
                case "meet" -> meetForEver(world);
                case "idle" -> Thread.sleep(Long.MAX_VALUE);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    private static void echo(List<String> words) {
        words.forEach(word -> System.out.println("argument:" + HexFormat.of().formatHex(word.getBytes(UTF_8))));
    }

    /** Fills the heap and direct memory together. If they did not fit the container, the kernel would end it. */
    private static void limits() throws Exception {
        System.out.println("shm " + Files.getFileStore(Path.of("/dev/shm")).getTotalSpace() / MIB + " MiB");
        System.out.println("root is writable: " + !Files.getFileStore(Path.of("/")).isReadOnly());
        System.out.println("user " + Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        System.out.println("has a token: " + Files.exists(Path.of("/var/run/secrets/kubernetes.io")));
        List<Object> held = new ArrayList<>();
        try {
            while (true) {
                held.add(ByteBuffer.allocateDirect(MIB));
            }
        } catch (OutOfMemoryError full) {
            System.out.println("direct " + held.size() + " MiB");
        }
        // Short of the brim, so that Troupe's own threads can go on.
        long heap = Runtime.getRuntime().maxMemory() * 4 / 5;
        for (long filled = 0; filled < heap; filled += MIB / 16) {
            held.add(new byte[MIB / 16]);
        }
        System.out.println("heap " + Runtime.getRuntime().maxMemory() / MIB + " MiB");
        held.clear();
    }

    private static void throwOnLastRank(Communicator world, String message) {
        world.barrier();
        if (world.rank() == world.size() - 1) {
            throw new IllegalStateException(message);
        }
        world.barrier();
    }

    private static void meetForEver(Communicator world) throws InterruptedException {
        while (true) {
            world.barrier();
            Thread.sleep(100);
        }
    }
}
