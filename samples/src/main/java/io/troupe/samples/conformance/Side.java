package io.troupe.samples.conformance;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import java.util.List;
import java.util.stream.IntStream;

/** One buffer argument of a call: the size of its region, and where the data lies in it. */
final class Side {
    private final int bytes;
    private final long offset;
    private final Basic arrayElement;
    private final List<Datatype> types;
    private final long[] counts;
    private final long[] displacements;
    private final Form form;

    /** How a side gives its data, as MPI's plain, v and w calls do. */
    enum Form {
        /** {@code type} and {@code count}. */
        PLAIN,
        /** {@code type}, {@code counts}, and {@code displacements} in extents. */
        V,
        /** {@code types}, {@code counts}, and {@code displacements} in bytes. */
        W
    }

    /** Reads a plain side. */
    Side(Field side, Contents contents) {
        this(side, contents, Form.PLAIN);
    }

    Side(Field side, Contents contents, Form form) {
        TypeReader reader = new TypeReader();
        this.form = form;
        this.bytes = side.get("bytes").number(0, Region.MAX_BYTES);
        this.offset = reader.bytes(side.get("offset"));
        this.counts = form == Form.PLAIN
                ? new long[] {side.get("count").number()}
                : side.get("counts").numbers();
        Field places = side.get("displacements");
        this.displacements = switch (form) {
            case PLAIN -> new long[1];
            case V -> places.numbers();
            case W -> reader.eachInBytes(places);
        };
        if (displacements.length != counts.length) {
            throw places.isNot("a list of " + counts.length);
        }
        List<Field> named = form == Form.W ? side.get("types").list(counts.length) : List.of(side.get("type"));
        this.types = named.stream().map(reader::read).toList();
        // A boolean[] cannot hold the bytes of other contents.
        boolean lossy = reader.arrayElement() == Basic.BOOL && contents.element() != Basic.BOOL;
        this.arrayElement = lossy ? Basic.INT8 : reader.arrayElement();
    }

    /** The size of its region. */
    int bytes() {
        return bytes;
    }

    /** The byte of its region at which its data has its origin. */
    long offset() {
        return offset;
    }

    /** A plain or v side's type. */
    Datatype type() {
        return types.get(0);
    }

    Region allocate(Storage storage) {
        return Region.allocate(storage, arrayElement, bytes);
    }

    /** A plain side's data. */
    Data data(Region region) {
        return data(region, 1);
    }

    /** A plain side's data, in a call that has so many equal blocks. */
    Data data(Region region, int blocks) {
        return region.at(offset, Math.multiplyExact(counts[0], blocks), type());
    }

    /** A v or w side's data. */
    List<Data> blocks(Region region) {
        if (form == Form.V) {
            return region.at(offset, 0, type()).blocks(counts, displacements).stream()
                    .map(Region::bounded)
                    .toList();
        }
        return IntStream.range(0, counts.length)
                .mapToObj(i -> region.at(Math.addExact(offset, displacements[i]), counts[i], types.get(i)))
                .toList();
    }
}
