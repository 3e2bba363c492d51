package mpi;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Items;
import java.util.Set;

/** The predefined ops, and the types that each takes. */
@SuppressWarnings("ImmutableEnumChecker") // The core's ops and Set.of are immutable.
enum BuiltIn {
    MAX(io.troupe.datatypes.Op.MAX, Family.INTEGER, Family.FLOATING),
    MIN(io.troupe.datatypes.Op.MIN, Family.INTEGER, Family.FLOATING),
    SUM(io.troupe.datatypes.Op.SUM, Family.INTEGER, Family.FLOATING, Family.COMPLEX),
    PROD(io.troupe.datatypes.Op.PROD, Family.INTEGER, Family.FLOATING, Family.COMPLEX),
    LAND(io.troupe.datatypes.Op.LAND, Family.INTEGER),
    BAND(io.troupe.datatypes.Op.BAND, Family.INTEGER),
    LOR(io.troupe.datatypes.Op.LOR, Family.INTEGER),
    BOR(io.troupe.datatypes.Op.BOR, Family.INTEGER),
    LXOR(io.troupe.datatypes.Op.LXOR, Family.INTEGER),
    BXOR(io.troupe.datatypes.Op.BXOR, Family.INTEGER),
    MINLOC(io.troupe.datatypes.Op.MINLOC, Family.PAIR),
    MAXLOC(io.troupe.datatypes.Op.MAXLOC, Family.PAIR),
    REPLACE(io.troupe.datatypes.Op.REPLACE),
    NO_OP(io.troupe.datatypes.Op.NO_OP);

    private final io.troupe.datatypes.Op op;
    private final Set<Family> families;

    BuiltIn(io.troupe.datatypes.Op op, Family... families) {
        this.op = op;
        this.families = Set.of(families);
    }

    io.troupe.datatypes.Op forReduction(Datatype type) {
        if (!type.isPredefined()) {
            throw ErrorClass.OP.because("MPI." + this + " takes only predefined datatypes in a reduction");
        }
        requireApplies(type);
        boolean logical = this == LAND || this == LOR || this == LXOR;
        return type.base == Base.BOOLEAN && !logical ? onBytes() : op;
    }

    /** Open MPI's booleans are unsigned bytes, which take every op on integers. */
    private io.troupe.datatypes.Op onBytes() {
        return io.troupe.datatypes.Op.ofItems((in, inOut) -> op.reduce(bytesOf(in), bytesOf(inOut)))
                .commutative();
    }

    private static Data bytesOf(Items items) {
        return Data.of(items.buffer(), 0, items.count(), io.troupe.datatypes.Datatype.UNSIGNED_BYTE);
    }

    io.troupe.datatypes.Op forWindow(Datatype type) {
        if (this != REPLACE && this != NO_OP) {
            requireApplies(type);
        }
        return op;
    }

    private void requireApplies(Datatype type) {
        if (!families.contains(type.family)) {
            throw ErrorClass.OP.because("MPI." + this + " does not apply to " + type.describe() + " in this call");
        }
    }
}
