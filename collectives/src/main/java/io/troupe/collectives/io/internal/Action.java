package io.troupe.collectives.io.internal;

/** What a call does. Ordinals travel between ranks. */
public enum Action {
    OPEN("open"),
    READ("read"),
    WRITE("write"),
    READ_ALL("readAll"),
    WRITE_ALL("writeAll"),
    SYNC("sync"),
    TRUNCATE("truncate"),
    PREALLOCATE("preallocate"),
    SIZE("size"),
    CLOSE("close");

    private final String label;

    Action(String label) {
        this.label = label;
    }

    boolean isCollective() {
        return this != READ && this != WRITE && this != SIZE && this != CLOSE;
    }

    boolean reads() {
        return this == READ || this == READ_ALL;
    }

    @Override
    public String toString() {
        return label;
    }
}
