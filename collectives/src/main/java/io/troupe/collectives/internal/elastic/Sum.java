package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.internal.layout.Element;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a member adds up in one step, and from which state. It must be the same on all. */
record Sum(Element element, long bytes, long stateHash) {

    static final int WORDS = 3;

    private static final List<Element> ELEMENTS = List.of(Element.DOUBLE, Element.FLOAT, Element.LONG);

    static LongStream encode(@Nullable Sum sum) {
        return sum == null
                ? LongStream.of(-1, 0, 0)
                : LongStream.of(ELEMENTS.indexOf(sum.element), sum.bytes, sum.stateHash);
    }

    static @Nullable Sum decode(long[] words, int at) {
        return words[at] < 0 ? null : new Sum(ELEMENTS.get((int) words[at]), words[at + 1], words[at + 2]);
    }

    /** Says how two members' sums of one step differ, given that they do. */
    String difference(String member, Sum other, String otherMember) {
        if (element == other.element && bytes == other.bytes) {
            return "the states of " + member + " and " + otherMember
                    + " have drifted apart, so the program is not deterministic";
        }
        return member + " sums " + bytes / element.size() + " " + element + ", but " + otherMember + " sums "
                + other.bytes / other.element.size() + " " + other.element;
    }
}
