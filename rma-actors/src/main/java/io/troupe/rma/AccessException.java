package io.troupe.rma;

/** A window refused a call for its arguments, before anything was sent or changed. */
public final class AccessException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** What was wrong. Later releases may add faults. */
    public enum Fault {
        /** The window has no such rank. */
        RANK,
        /** The target's items do not all lie inside its window. */
        RANGE,
        /** The sides differ in element type or size, or the target's memory cannot hold the elements. */
        TYPE,
        /** The op is a user's, or does not apply to the elements. */
        OP
    }

    private final Fault fault;

    AccessException(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    /** What was wrong. */
    public Fault fault() {
        return fault;
    }
}
