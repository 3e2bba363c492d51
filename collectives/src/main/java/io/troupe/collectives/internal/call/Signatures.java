package io.troupe.collectives.internal.call;

import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.op.Operator;
import io.troupe.runtime.internal.protocol.Signature;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs a call into the word that each of its frames carries, and puts a peer's word back into text. From the lowest
 * bit: element (8), kind (8), op (7), persistent (1), root (20), and a detail (20), which is a user op's item size or a
 * hash of arguments too long to send.
 */
@SuppressWarnings("EnumOrdinal") // Ranks of one world run the same version.
public final class Signatures implements Signature.Names {
    public static final Signatures NAMES = new Signatures();

    private static final int KIND_SHIFT = 8;
    private static final int OP_SHIFT = 16;
    private static final long PERSISTENT = 1L << 23;
    private static final int ROOT_SHIFT = 24;
    private static final int DETAIL_SHIFT = 44;
    private static final int TWENTY_BITS = (1 << 20) - 1;
    private static final int USER_OP = 64;
    private static final int COMMUTATIVE_USER_OP = 65;
    private static final List<Kind> KINDS = List.of(Kind.values());

    private Signatures() {}

    static Signature of(Kind kind, int root, @Nullable Operator op, Element element, long bytes, long detail) {
        long call = (bytes == 0 ? Signature.ANY_ELEMENT : code(element))
                | (kind.ordinal() + 1L) << KIND_SHIFT
                | (long) code(op) << OP_SHIFT
                | (long) root << ROOT_SHIFT
                | (detail ^ detail >>> 20 ^ detail >>> 40) << DETAIL_SHIFT;
        return new Signature(call, bytes);
    }

    /** The signature of the call that only prepares such calls. */
    public static Signature persistent(Signature call) {
        return new Signature(call.call() | PERSISTENT, call.bytes());
    }

    public static int code(Element element) {
        return element == Element.PACKED ? Signature.ANY_ELEMENT : element.ordinal() + 1;
    }

    private static int code(@Nullable Operator op) {
        if (op == null) {
            return 0;
        }
        if (op.userDefined()) {
            return op.commutative() ? COMMUTATIVE_USER_OP : USER_OP;
        }
        return op.code();
    }

    public static Kind kindOf(Signature signature) {
        return KINDS.get((int) (signature.call() >>> KIND_SHIFT & 0xFF) - 1);
    }

    @Override
    public String name(Signature signature) {
        return ((signature.call() & PERSISTENT) == 0 ? "" : "persistent ") + kindOf(signature);
    }

    @Override
    public String describe(Signature signature) {
        Kind kind = kindOf(signature);
        int op = (int) (signature.call() >>> OP_SHIFT & 0x7F);
        long detail = signature.call() >>> DETAIL_SHIFT;
        String element =
                signature.element() == Signature.ANY_ELEMENT ? "" : " of " + Element.ofOrdinal(signature.element() - 1);
        boolean hashed = kind == Kind.ALLGATHERV || kind == Kind.REDUCE_SCATTER || kind.creates();

        List<String> parts = new ArrayList<>();
        if (kind.isPairwise()) {
            if (!element.isEmpty()) {
                parts.add("blocks" + element);
            }
        } else if (kind == Kind.ALLGATHER_ARRAYS) {
            parts.add("arrays" + element);
        } else if (kind.collective() != Collective.BARRIER && !kind.creates() && !kind.movesObjects()) {
            parts.add(signature.bytes() + " bytes" + element);
        }
        if (op >= USER_OP) {
            String items = hashed ? "" : " on items of " + detail + " bytes";
            parts.add((op == USER_OP ? "a user op" : "a commutative user op") + items);
        } else if (op > 0) {
            parts.add(Operator.ofCode(op).toString());
        }
        if (kind == Kind.SUM) {
            parts.add("from a state that hashes to " + Long.toHexString(detail));
        }
        if (kind.isRooted()) {
            parts.add("root " + (signature.call() >>> ROOT_SHIFT & TWENTY_BITS));
        }
        if (hashed && detail != 0) {
            parts.add((kind.creates() ? "arguments" : "counts") + " that hash to " + Long.toHexString(detail));
        }
        return name(signature) + "(" + String.join(", ", parts) + ")";
    }
}
