package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable reduction operation, built in or a user's. */
@SuppressWarnings("EnumOrdinal") // tables indexed by ordinal
public final class Operator {
    private static final Operator[] BUILT_INS =
            Arrays.stream(BuiltIn.values()).map(Operator::new).toArray(Operator[]::new);
    private static final Reducer NOTHING_TO_REDUCE = new ChoosingReducer(1, true);

    private interface Binder {
        @Nullable
        Reducer bind(Layout layout);
    }

    private final String name;
    private final int code;
    private final boolean commutative;
    private final Binder binder;

    private Operator(String name, int code, boolean commutative, Binder binder) {
        this.name = name;
        this.code = code;
        this.commutative = commutative;
        this.binder = binder;
    }

    private Operator(BuiltIn op) {
        this(op.name(), op.ordinal() + 1, op != BuiltIn.REPLACE && op != BuiltIn.NO_OP, table(op));
    }

    private static Binder table(BuiltIn op) {
        @Nullable Reducer[] reducers = new Reducer[Element.values().length];
        for (Element element : Element.values()) {
            reducers[element.ordinal()] = Family.of(element).takes(op) ? reducer(op, element) : null;
        }
        return layout -> reducers[layout.element().ordinal()];
    }

    private static Reducer reducer(BuiltIn op, Element element) {
        if (op == BuiltIn.REPLACE || op == BuiltIn.NO_OP) {
            return new ChoosingReducer(element.size(), op == BuiltIn.REPLACE);
        }
        Family family = Family.of(element);
        return switch (family) {
            case PAIR -> ElementReducer.ofBytes(element, new LocationKernel(element.pairValue(), op == BuiltIn.MAXLOC));
            case FLOATING, COMPLEX -> new FloatingKernels(op).reducer(element);
            default -> new IntegerKernels(op, family == Family.UNSIGNED).reducer(element);
        };
    }

    public static Operator of(BuiltIn op) {
        return BUILT_INS[op.ordinal()];
    }

    public static Operator ofCode(int code) {
        if (code < 1 || code > BUILT_INS.length) {
            throw new IllegalArgumentException("no built-in op has code " + code + "; they are 1.." + BUILT_INS.length);
        }
        return BUILT_INS[code - 1];
    }

    public static Operator ofInts(IntBinaryOperator function) {
        return new Operator("user op on ints", 0, false, layout -> Lambdas.ofInts(function, layout.element()));
    }

    public static Operator ofLongs(LongBinaryOperator function) {
        return new Operator("user op on longs", 0, false, layout -> Lambdas.ofLongs(function, layout.element()));
    }

    public static Operator ofDoubles(DoubleBinaryOperator function) {
        return new Operator("user op on doubles", 0, false, layout -> Lambdas.ofDoubles(function, layout.element()));
    }

    public static Operator ofItems(ItemFunction function) {
        return new Operator(
                "user op on items", 0, false, layout -> layout.size() == 0 ? null : new ItemReducer(function, layout));
    }

    /** The same operation, declared to give one result for both orders of its operands. */
    public Operator asCommutative() {
        if (windowsOnly()) {
            throw new IllegalStateException(name + " is not commutative");
        }
        return commutative ? this : new Operator("commutative " + name, code, true, binder);
    }

    public boolean commutative() {
        return commutative;
    }

    public boolean userDefined() {
        return code == 0;
    }

    /** Whether this is REPLACE or NO_OP, which MPI allows only in accumulates: the target is their left operand. */
    public boolean windowsOnly() {
        return !userDefined() && !commutative;
    }

    /** What names a built-in between ranks, from 1 to 63; 0 for every user op. */
    public int code() {
        return code;
    }

    /** Throws IllegalArgumentException if the op does not apply to the layout. A built-in allocates nothing. */
    public Reducer bind(Layout layout) {
        Reducer reducer = binder.bind(layout);
        if (reducer != null) {
            return reducer;
        }
        if (layout.size() == 0) {
            return NOTHING_TO_REDUCE;
        }
        Element element = layout.element();
        String elements = element == Element.MIXED ? "elements of several types" : element + " elements";
        throw new IllegalArgumentException(name + " does not apply to " + elements
                + (layout.equals(Layout.of(element)) ? "" : ", as in " + layout));
    }

    @Override
    public String toString() {
        return name;
    }
}
