package mpi;

/** What a receive, a probe or a file access found. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    /** {@code firstPeer} is the core's number for the rank that the program calls 0. */
    Status(io.troupe.runtime.Status status, int firstPeer) {
        this.source = status.source() < 0 ? status.source() : status.source() - firstPeer;
        this.tag = status.tag();
        this.bytes = status.bytes();
        this.cancelled = status.cancelled();
    }

    static Status empty() {
        return new Status(io.troupe.runtime.Status.EMPTY, 0);
    }

    /** As the status of one of several requests. */
    Status at(int position) {
        index = position;
        return this;
    }

    /** Whole items of the type, or {@code UNDEFINED} if the data is not a whole number of them that fits an int. */
    public int getCount(Datatype datatype) throws MPIException {
        return narrowed(Errors.WORLD.get(() -> ElementCounts.items(bytes, datatype)));
    }

    public boolean isCancelled() throws MPIException {
        return Errors.WORLD.get(() -> cancelled);
    }

    public int getElements(Datatype datatype) throws MPIException {
        return narrowed(getElementsX(datatype).getCount());
    }

    public Count getElementsX(Datatype datatype) throws MPIException {
        return new Count(Errors.WORLD.get(() -> ElementCounts.elements(bytes, datatype)));
    }

    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        bytes = Errors.WORLD.get(() -> ElementCounts.bytes(count.getCount(), datatype));
    }

    public void setCancelled(boolean flag) throws MPIException {
        Errors.WORLD.run(() -> cancelled = flag);
    }

    public int getSource() {
        return source;
    }

    public int getTag() {
        return tag;
    }

    /** Always SUCCESS, since a call that fails gives no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Which request it belongs to, after an "any" or "some" call. */
    public int getIndex() {
        return index;
    }

    private static int narrowed(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
