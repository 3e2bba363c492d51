package io.troupe.datatypes.internal.layout;

/** Is told where a range of packed bytes lies in memory, in packed order. */
@FunctionalInterface
public interface RunVisitor {
    /**
     * The next {@code count * length} packed bytes are {@code count} runs of {@code length} consecutive bytes, at
     * {@code offset}, {@code offset + stride} and so on from the origin. Length and count are positive; the stride may be
     * anything. A pair is seen as its value and its index.
     */
    void runs(long offset, long length, long count, long stride, Element element);
}
