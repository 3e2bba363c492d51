package mpi;

/** Converts between a status's bytes and its items or elements. As in Open MPI, a predefined pair is one element. */
final class ElementCounts {
    private ElementCounts() {}

    static long items(long bytes, Datatype type) {
        // Open MPI counts no items of an empty type, even in a message that has bytes.
        return new io.troupe.runtime.Status(0, 0, type.layout().size() == 0 ? 0 : bytes, false)
                .count(type.layout())
                .orElse(MPI.UNDEFINED);
    }

    static long elements(long bytes, Datatype type) {
        return type.isPredefined() || type.layout().size() == 0
                ? items(bytes, type)
                : type.layout().elementsIn(bytes).orElse(MPI.UNDEFINED);
    }

    static long bytes(long elements, Datatype type) {
        ErrorClass.COUNT.requireNotNegative("count", elements);
        io.troupe.datatypes.Datatype layout = type.layout();
        if (type.isPredefined() || layout.size() == 0) {
            return elements * layout.size();
        }
        long perItem = layout.elementsIn(layout.size()).orElseThrow();
        long rest = 0;
        while (layout.elementsIn(rest).orElse(-1) != elements % perItem) {
            rest++;
        }
        return elements / perItem * layout.size() + rest;
    }
}
