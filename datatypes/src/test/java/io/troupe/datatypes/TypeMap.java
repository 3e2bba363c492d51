package io.troupe.datatypes;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The standard's type map written out entry by entry: slow, and easy to check against its text. */
final class TypeMap {
    /** One basic element, made of numbers of {@code width} bytes. */
    record Entry(long offset, int size, int width) {}

    final List<Entry> entries = new ArrayList<>();
    private final List<Long> lowerMarks = new ArrayList<>();
    private final List<Long> upperMarks = new ArrayList<>();

    static TypeMap of(Entry... entries) {
        TypeMap map = new TypeMap();
        map.entries.addAll(List.of(entries));
        return map;
    }

    TypeMap place(long displacement, long count, TypeMap old) {
        long extent = old.extent();
        for (long i = 0; i < count; i++) {
            long shift = displacement + i * extent;
            old.entries.forEach(entry -> entries.add(new Entry(entry.offset() + shift, entry.size(), entry.width())));
            old.lowerMarks.forEach(mark -> lowerMarks.add(mark + shift));
            old.upperMarks.forEach(mark -> upperMarks.add(mark + shift));
        }
        return this;
    }

    TypeMap times(long count) {
        return new TypeMap().place(0, count, this);
    }

    TypeMap resized(long lb, long extent) {
        TypeMap map = of(entries.toArray(Entry[]::new));
        map.lowerMarks.add(lb);
        map.upperMarks.add(lb + extent);
        return map;
    }

    /** The offset of each packed byte. */
    long[] offsets() {
        return entries.stream()
                .flatMapToLong(entry -> LongStream.range(entry.offset(), entry.offset() + entry.size()))
                .toArray();
    }

    long trueLb() {
        return entries.stream().mapToLong(Entry::offset).min().orElse(0);
    }

    long trueExtent() {
        return entries.stream()
                        .mapToLong(entry -> entry.offset() + entry.size())
                        .max()
                        .orElse(0)
                - trueLb();
    }

    long lb() {
        return lowerMarks.stream().min(Long::compare).orElseGet(this::trueLb);
    }

    long extent() {
        int alignment = entries.stream().mapToInt(Entry::width).max().orElse(1);
        long padded = (trueExtent() + alignment - 1) / alignment * alignment;
        return upperMarks.stream().max(Long::compare).map(ub -> ub - lb()).orElse(padded);
    }
}
