package mpi;

/** The two ends of a shift along a dimension. Past an edge, one is PROC_NULL. */
public final class ShiftParms {
    private final int source;
    private final int destination;

    ShiftParms(int source, int destination) {
        this.source = source;
        this.destination = destination;
    }

    public int getRankSource() {
        return source;
    }

    public int getRankDest() {
        return destination;
    }
}
