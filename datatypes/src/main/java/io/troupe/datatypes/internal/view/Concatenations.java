package io.troupe.datatypes.internal.view;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.layout.Layouts;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.memory.Segments;
import java.util.List;

/** Makes one view of several, without copying. */
public final class Concatenations {
    private Concatenations() {}

    /** The parts' items, one after another, under the one layout that says most about them. */
    public static View of(List<View> given) {
        List<View> parts = given.stream().filter(part -> part.bytes() > 0).toList();
        if (parts.isEmpty()) {
            return given.isEmpty() ? View.EMPTY : given.get(0).items(0, 0);
        }
        try {
            Layout layout = commonLayout(parts);
            return View.packedIn(Concatenation.of(parts, layout.primitive(), new Object()), layout);
        } catch (ArithmeticException e) {
            throw Layouts.overflow("the sum of the parts' sizes", e);
        }
    }

    /** The parts' packed bytes, one after another. */
    public static View ofBytes(List<View> parts) {
        return View.ofBytes(Concatenation.of(parts, Primitive.BYTE, new Object()));
    }

    /** The bytes of a {@code java.lang.foreign.MemorySegment}, over which elements of any type may be laid. */
    public static View ofSegment(Object segment) {
        List<View> parts =
                Segments.memoriesOf(segment).stream().map(View::ofBytes).toList();
        return parts.size() == 1 ? parts.get(0) : View.ofBytes(Concatenation.of(parts, Primitive.BYTE, segment));
    }

    private static Layout commonLayout(List<View> parts) {
        Layout first = parts.get(0).layout();
        if (parts.stream().allMatch(part -> part.layout().equals(first))) {
            return first;
        }
        Element element = first.element();
        if (element != Element.MIXED && parts.stream().allMatch(part -> part.element() == element)) {
            return Layout.of(element);
        }
        long[] displacements = new long[parts.size()];
        long end = 0;
        for (int i = 0; i < displacements.length; i++) {
            View part = parts.get(i);
            displacements[i] = Math.subtractExact(end, part.layout().gap(part.count()));
            end = Math.addExact(end, part.layout().span(part.count()));
        }
        return Layouts.struct(
                parts.stream().mapToLong(View::count).toArray(),
                displacements,
                parts.stream().map(View::layout).toList());
    }
}
