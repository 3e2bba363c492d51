package mpi;

import io.troupe.datatypes.Data;
import io.troupe.rma.Target;
import java.nio.Buffer;

/** The origin and target of one operation on a window, each checked as it is asked for. */
record WindowAccess(Side origin, int rank, int displacement, int count, Datatype type) {
    /** It throws where Open MPI's Java layer does, whatever the error handler. */
    static WindowAccess of(
            Buffer origin, int originCount, Datatype originType, int rank, int displacement, int count, Datatype type) {
        if (originType.base != type.base && !originType.isNull() && !type.isNull()) {
            throw new IllegalArgumentException("the origin's and target's datatypes have different base elements, "
                    + originType.base + " and " + type.base);
        }
        return new WindowAccess(new Side(origin, originCount, originType), rank, displacement, count, type);
    }

    /** The origin of a put or get. */
    Data moved() {
        return rank == MPI.PROC_NULL ? origin.unused() : origin.data();
    }

    Target movedTarget() {
        return target(type.moved());
    }

    Data operand() {
        return typed(origin);
    }

    Data operandFor(Op op) {
        return op == MPI.NO_OP ? Data.EMPTY : operand();
    }

    /** A result, or a value to compare with. */
    Data other(Buffer buffer, int items, Datatype itemType) {
        return typed(new Side(buffer, items, itemType));
    }

    private Data typed(Side side) {
        return rank == MPI.PROC_NULL ? side.unused() : side.typed();
    }

    Target target() {
        return target(type.committed());
    }

    private Target target(io.troupe.datatypes.Datatype layout) {
        ErrorClass.COUNT.requireNotNegative("target count", count);
        ErrorClass.DISP.requireNotNegative("target displacement", displacement);
        return Target.at(rank, displacement, count, layout);
    }

    io.troupe.datatypes.Op update(Op op) {
        if (op == MPI.NO_OP) {
            throw ErrorClass.OP.because("NO_OP is only for calls that fetch");
        }
        return fetch(op);
    }

    io.troupe.datatypes.Op fetch(Op op) {
        return op.forWindow(type);
    }
}
