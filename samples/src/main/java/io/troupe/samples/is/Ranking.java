package io.troupe.samples.is;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.samples.npb.Share;
import java.util.Arrays;

/** A bucket sort's result on one rank: all the world's keys in one range of values, and where each belongs. */
final class Ranking {
    private final Share values;
    private final int keysBelow;
    private final int[] keys;
    /** For each value in the range, how many of this rank's keys are smaller. */
    private final int[] smaller;

    private Ranking(Share values, int keysBelow, int[] keys) {
        this.values = values;
        this.keysBelow = keysBelow;
        this.keys = keys;
        this.smaller = new int[values.length() + 1];
        for (int key : keys) {
            smaller[key - values.start() + 1]++;
        }
        accumulate(smaller);
    }

    /** Collective: gives each rank a run of buckets with about its share of the keys, and sends the keys there. */
    static Ranking of(Communicator world, Problem problem, int[] own) {
        int width = problem.bucketWidth();
        int[] ownBefore = new int[problem.buckets() + 1];
        for (int key : own) {
            ownBefore[key / width + 1]++;
        }
        accumulate(ownBefore);
        int[] allBefore = ownBefore.clone();
        world.allreduce(allBefore, Op.SUM);

        int[] firstBucket = firstBuckets(allBefore, world.size());
        long[] sendCounts = new long[world.size()];
        Arrays.setAll(sendCounts, rank -> ownBefore[firstBucket[rank + 1]] - ownBefore[firstBucket[rank]]);
        long[] receiveCounts = new long[world.size()];
        world.alltoall(Data.of(sendCounts), Data.of(receiveCounts));

        int[] outgoing = new int[own.length];
        for (int key : own) {
            outgoing[ownBefore[key / width]++] = key;
        }
        int[] incoming = new int[(int) Arrays.stream(receiveCounts).sum()];
        world.alltoallv(Data.of(outgoing).blocks(sendCounts), Data.of(incoming).blocks(receiveCounts));

        int first = firstBucket[world.rank()];
        return new Ranking(new Share(first * width, firstBucket[world.rank() + 1] * width), allBefore[first], incoming);
    }

    /** Each rank's first bucket, and then the end. A rank may get none, if one bucket outweighs its share. */
    private static int[] firstBuckets(int[] keysBefore, int ranks) {
        int buckets = keysBefore.length - 1;
        int[] first = new int[ranks + 1];
        int bucket = 0;
        for (int rank = 0; rank < ranks; rank++) {
            int start = Share.of(keysBefore[buckets], rank, ranks).start();
            while (keysBefore[bucket] < start) {
                bucket++;
            }
            first[rank] = bucket;
        }
        first[ranks] = buckets;
        return first;
    }

    private static void accumulate(int[] counts) {
        for (int i = 1; i < counts.length; i++) {
            counts[i] += counts[i - 1];
        }
    }

    boolean covers(int key) {
        return values.contains(key);
    }

    /** How many of the world's keys are smaller than one that this rank covers. */
    int smallerKeys(int key) {
        return keysBelow + smaller[key - values.start()];
    }

    /** This rank's keys, each put where its count of smaller keys says. */
    int[] sorted() {
        int[] next = smaller.clone();
        int[] sorted = new int[keys.length];
        for (int key : keys) {
            sorted[next[key - values.start()]++] = key;
        }
        return sorted;
    }
}
