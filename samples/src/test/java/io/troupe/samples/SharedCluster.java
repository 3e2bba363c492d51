package io.troupe.samples;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.LocalCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One cluster for all of this module's tests, which starts on first use and ends with the JVM. */
public final class SharedCluster {
    public static final int NODES = 9;

    private static final LocalCluster CLUSTER =
            LocalCluster.start(NODES, ConfigFactory.parseString("troupe.link = shm"));

    private SharedCluster() {}

    public static LocalCluster get() {
        return CLUSTER;
    }

    /** Runs a job on so many ranks, and returns the lines that they printed. */
    public static List<String> linesOf(int ranks, BiConsumer<Communicator, Consumer<String>> job) {
        List<String> lines = new CopyOnWriteArrayList<>();
        CLUSTER.run(ranks, world -> job.accept(world, lines::add));
        return lines;
    }
}
