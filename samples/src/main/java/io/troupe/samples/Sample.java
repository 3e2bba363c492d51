package io.troupe.samples;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The jobs that {@code troupe run} knows by a short name. */
public enum Sample {
    HELLO("io.troupe.samples.Hello", "The smallest job: each rank joins the world and says who it is"),
    CG("io.troupe.samples.cg.Cg", "NAS CG: conjugate gradients with allgatherv and allreduce"),
    EP("io.troupe.samples.ep.Ep", "NAS EP: independent random numbers, tallied with allreduce"),
    IS("io.troupe.samples.is.Is", "NAS IS: a bucket sort with alltoall and alltoallv"),
    GUPS("io.troupe.samples.gups.Gups", "HPCC RandomAccess: one-sided accumulates into a shared table"),
    BENCH("io.troupe.samples.bench.Bench", "Latency and bandwidth of the main calls, as CSV"),
    FILE_BENCH("io.troupe.samples.bench.FileBench", "A collective file write, timed against a plain one"),
    HEAT("io.troupe.samples.heat.Heat", "A stencil with a halo exchange, checkpoints and a picture"),
    CONFORMANCE("io.troupe.samples.conformance.Conformance", "Replays recorded MPI calls, to check a cluster"),
    WORDCOUNT("io.troupe.samples.wordcount.WordCount", "The commonest words of UTF-8 files, counted with objects"),
    KMEANS_SERVICE(
            "io.troupe.samples.kmeans.KMeansService",
            "An Akka service that trains k-means, and survives losing a node"),
    FAULTS("io.troupe.samples.faults.Faults", "What Troupe says when a rank dies, freezes, disagrees or is late"),
    ;

    // A name, not a class: listing the samples must not load them.
    private final String mainClass;
    private final String shows;

    Sample(String mainClass, String shows) {
        this.mainClass = mainClass;
        this.shows = shows;
    }

    /** The sample with this {@link #command()}, if there is one. */
    public static Optional<Sample> named(String command) {
        return Arrays.stream(values()).filter(s -> s.command().equals(command)).findFirst();
    }

    /** What it is called on the command line. */
    public String command() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The binary name of the class whose {@code main} runs it. */
    public String mainClass() {
        return mainClass;
    }

    /** One line on what it demonstrates. */
    public String shows() {
        return shows;
    }
}
