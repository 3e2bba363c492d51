package io.troupe.collectives.internal.algorithm.pattern;

import io.troupe.collectives.internal.schedule.Collective;

/**
 * What all ranks agree on about a call, and what its messages cost, in nanoseconds. Each algorithm works out its time
 * from these, and the quickest runs. Nothing here is measured while a program runs, because the choice fixes the order
 * in which operands combine, and so the bits of a result.
 *
 * @param bytes n, which is {@link Call#agreedBytes()}
 * @param longestBlock where n is a mean, the most that it is the mean of; else n
 */
public record CostModel(
        Collective collective,
        Placement placement,
        boolean sharesMemory,
        long bytes,
        long longestBlock,
        long unit,
        long segment,
        boolean keepsRankOrder) {
    /** The cost of an algorithm that is never the one to choose for a call. */
    public static final double NEVER = Double.POSITIVE_INFINITY;

    /**
     * @param trip from a message's leaving until its receiver goes on
     * @param message the core's time to send one and to receive one
     * @param portPerByte in each direction
     */
    private record Medium(double trip, double message, double portPerByte) {}

    private static final Medium MEMORY = new Medium(620, 200, 0);

    /** The geometric mean of a cloud's zone (50 µs, 25 Gbit/s) and its region (500 µs, 10 Gbit/s). */
    private static final Medium NETWORK = new Medium(160_000, 4_000, 0.5);

    private static final double COPY_PER_BYTE = 0.05;
    private static final double REDUCE_PER_BYTE = 0.025;
    private static final int FRAME_BYTES = 64 << 10;
    private static final int CREDIT_BYTES = 1 << 20;
    private static final int CACHED_RINGS = 8;

    public static CostModel of(Call call) {
        return new CostModel(
                call.shape().collective(),
                Placement.of(call.place().hosts()),
                call.place().sharesMemory(),
                call.agreedBytes(),
                call.longestAgreedBlock(),
                call.unit(),
                call.segment(),
                call.keepsRankOrder());
    }

    public int ranks() {
        return placement.ranks();
    }

    public boolean spansHosts() {
        return placement.hosts() > 1;
    }

    /** Whether a block that a rank sends to several others in a row is written once for them all. */
    public boolean multicasts() {
        return sharesMemory && !spansHosts();
    }

    /** ceil(log2 p). */
    public int log() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(ranks() - 1);
    }

    public long slab() {
        return segment * Call.SEGMENTS_IN_SLAB;
    }

    /** As {@link Call#piece}, but for its growth in a huge call. */
    public double piece() {
        return spansHosts() ? (double) segment / Call.PIECES_IN_SEGMENT : (double) segment;
    }

    /** How many slices of this length make n; at least one. */
    public double slices(double length) {
        return Math.max(1, Math.ceil((double) bytes / length));
    }

    /** The number of {@link Teams}. */
    public int teams() {
        return keepsRankOrder ? placement.runs() : placement.hosts();
    }

    /** A call of some bytes among the leaders of the {@link Teams}. */
    public CostModel amongLeaders(long length) {
        return part(collective, Placement.dealt(teams(), placement.hosts()), length);
    }

    /** A call of some bytes within the largest team. */
    public CostModel withinTeam(Collective phase, long length) {
        int size = Math.min(placement.mostOnAHost(), ranks() - teams() + 1);
        return part(phase, Placement.dealt(size, 1), length);
    }

    /** A call of some bytes among so many ranks, which are on different hosts as far as there are any. */
    public CostModel amongSome(Collective phase, int count, long length) {
        return part(phase, Placement.dealt(count, placement.hosts()), length);
    }

    private CostModel part(Collective phase, Placement where, long length) {
        return new CostModel(phase, where, sharesMemory, length, length, unit, segment, keepsRankOrder);
    }

    /** So many messages, each of which must arrive before the next can leave. */
    public double trips(double count) {
        return count * medium().trip();
    }

    /** What a port between hosts carries during one trip. */
    public static long bytesInTrip() {
        return (long) (NETWORK.trip() / NETWORK.portPerByte());
    }

    /** Every rank sends so many messages and bytes in all, and receives as many. */
    public double exchange(double messages, double length) {
        return exchange(messages, length, length * placement.mostOnAHost());
    }

    /** The same, where the bytes through the busiest port are known. */
    public double exchange(double messages, double length, double throughPort) {
        return Math.max(messages * medium().message() + copy(2 * length), throughPort * medium().portPerByte());
    }

    /** The busiest rank either sends or receives so many messages and bytes, while the other ends work beside it. */
    public double oneWay(double messages, double length) {
        return oneWay(messages, length, length * placement.mostOnAHost());
    }

    public double oneWay(double messages, double length, double throughPort) {
        return exchange((messages + 1) / 2, length / 2, throughPort);
    }

    /** One message, from its send until it has been received. */
    public double message(double length) {
        // Its two ends work at the same time only after its first frame.
        return trips(1) + oneWay(1, length) + copy(Math.min(length, FRAME_BYTES));
    }

    /**
     * What a message for each other rank counts as. Within a host, those beyond a few find their rings out of the
     * cache.
     */
    public double fan() {
        return ranks() - 1 + (spansHosts() ? 0 : Math.max(0, ranks() - CACHED_RINGS));
    }

    /** The round trip that a message between hosts waits for if its credit does not cover it. */
    public double grant(double length) {
        return spansHosts() && length > CREDIT_BYTES ? trips(2) : 0;
    }

    /** The vector passes from rank to rank in order, a piece at a time. */
    public double chain() {
        double first = Math.min((double) bytes, piece());
        double rest = bytes - first;
        return lap(first, placement.runs() - 1)
                + exchange(slices(piece()) - 1, rest, rest * placement.mostRunsOnAHost());
    }

    /** Every rank's block of this length passes round the ring of all ranks, at the same time. */
    public double ring(double block) {
        double moved = (ranks() - 1) * block;
        int crossings = spansHosts() ? Math.min(placement.runs(), ranks() - 1) : 0;
        return Math.max(
                lap(block, crossings), trips(1) + exchange(ranks() - 1, moved, moved * placement.mostRunsOnAHost()));
    }

    /** One block passes through all ranks, and so many times between hosts. */
    private double lap(double block, int crossings) {
        CostModel local = withinTeam(collective, bytes);
        return crossings * (trips(1) + exchange(1, block, block))
                + (ranks() - 1 - crossings) * (local.trips(1) + local.exchange(1, block));
    }

    public static double copy(double length) {
        return length * COPY_PER_BYTE;
    }

    public static double reduce(double length) {
        return length * REDUCE_PER_BYTE;
    }

    private Medium medium() {
        return spansHosts() ? NETWORK : MEMORY;
    }
}
