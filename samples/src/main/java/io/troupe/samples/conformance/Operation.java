package io.troupe.samples.conformance;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Items;
import io.troupe.datatypes.Op;

/** The reductions, by the names that the vectors give them. */
enum Operation {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    REPLACE,
    NO_OP,
    USER_SUM,
    AFFINE;

    Op op() {
        return switch (this) {
            case SUM -> Op.SUM;
            case PROD -> Op.PROD;
            case MIN -> Op.MIN;
            case MAX -> Op.MAX;
            case LAND -> Op.LAND;
            case LOR -> Op.LOR;
            case LXOR -> Op.LXOR;
            case BAND -> Op.BAND;
            case BOR -> Op.BOR;
            case BXOR -> Op.BXOR;
            case MINLOC -> Op.MINLOC;
            case MAXLOC -> Op.MAXLOC;
            case REPLACE -> Op.REPLACE;
            case NO_OP -> Op.NO_OP;
            case USER_SUM -> Op.ofLongs(Long::sum).commutative();
            case AFFINE -> Op.ofLongs(Operation::compose);
        };
    }

    /** The same, but a user's op is given as a function on whole items, which Troupe applies by another path. */
    Op onItems() {
        Op each = op();
        if (this != USER_SUM && this != AFFINE) {
            return each;
        }
        Op bulk = Op.ofItems((in, inout) -> each.reduce(data(in), data(inout)));
        return each.isCommutative() ? bulk.commutative() : bulk;
    }

    private static Data data(Items items) {
        return Data.of(items.buffer(), items.origin(), items.count(), items.type());
    }

    /** Composes two maps x -> low * x + high, modulo 2^32: associative, but not commutative. */
    private static long compose(long left, long right) {
        int scale = (int) right | 1;
        int high = (int) (left >>> 32) * scale + (int) (right >>> 32);
        int low = ((int) left | 1) * scale;
        return ((long) high << 32) | Integer.toUnsignedLong(low);
    }
}
