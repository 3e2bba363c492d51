package mpi;

import static java.util.Objects.requireNonNull;

import io.troupe.datatypes.Data;
import java.nio.Buffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A side of a collective that has a block for each rank. */
sealed interface Blocks permits Side, Blocks.Varying, Blocks.Mixed {
    @Nullable
    Object buffer();

    List<Data> blocks(int ranks);

    /** The blocks, to be sent while {@code other} receives. */
    default List<Data> blocksBeside(@Nullable Object other, int ranks) {
        List<Data> blocks = blocks(ranks);
        return Buffers.shareMemory(buffer(), other)
                ? blocks.stream().map(Buffers::snapshot).toList()
                : blocks;
    }

    /** Of a v call: displacements count extents. */
    @SuppressWarnings("ArrayRecordComponent") // Arguments in passing, never compared.
    record Varying(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) implements Blocks {
        static Varying required(Buffer buffer, int[] counts, int[] displacements, Datatype type) {
            return new Varying(requireNonNull(buffer, "buffer"), counts, displacements, type);
        }

        @Override
        public List<Data> blocks(int ranks) {
            io.troupe.datatypes.Datatype layout = type.moved();
            int[] at = ErrorClass.ARG.first(ranks, "displacements", displacements);
            int[] items = ErrorClass.COUNT.first(ranks, "counts", counts);
            return IntStream.range(0, ranks)
                    .mapToObj(i -> Buffers.at(buffer, at[i] * layout.extent(), items[i], type, layout))
                    .toList();
        }
    }

    /** Of a w call: displacements count bytes. */
    @SuppressWarnings("ArrayRecordComponent") // Likewise.
    record Mixed(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) implements Blocks {
        static Mixed required(Buffer buffer, int[] counts, int[] displacements, Datatype[] types) {
            return new Mixed(requireNonNull(buffer, "buffer"), counts, displacements, types);
        }

        @Override
        public List<Data> blocks(int ranks) {
            int[] at = ErrorClass.ARG.first(ranks, "displacements", displacements);
            int[] items = ErrorClass.COUNT.first(ranks, "counts", counts);
            if (types.length < ranks) {
                throw ErrorClass.ARG.because("there are " + types.length + " datatypes, but " + ranks + " are needed");
            }
            return IntStream.range(0, ranks)
                    .mapToObj(i -> Buffers.at(buffer, at[i], items[i], types[i], types[i].moved()))
                    .toList();
        }
    }
}
