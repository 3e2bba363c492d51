package io.troupe.samples.conformance;

import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Distribution;
import io.troupe.datatypes.Order;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Builds the datatypes that one region is used with, and notes whether an array of one primitive could hold them. */
final class TypeReader {
    private enum Kind {
        CONTIGUOUS,
        VECTOR,
        HVECTOR,
        INDEXED,
        HINDEXED,
        INDEXED_BLOCK,
        HINDEXED_BLOCK,
        STRUCT,
        RESIZED,
        SUBARRAY,
        DARRAY
    }

    private enum Dealing {
        BLOCK,
        CYCLIC,
        NONE
    }

    private final Set<Basic> elements = EnumSet.noneOf(Basic.class);
    private long offsetBits;

    Datatype read(Field type) {
        if (type.isText()) {
            Basic element = type.choice(Basic.class);
            elements.add(element);
            return element.datatype();
        }
        Field count = type.get("count");
        Field length = type.get("blocklength");
        Field lengths = type.get("blocklengths");
        Field places = type.get("displacements");
        Field stride = type.get("stride");
        Field of = type.get("of");
        return switch (type.get("kind").choice(Kind.class)) {
            case CONTIGUOUS -> Datatype.contiguous(count.number(), read(of));
            case VECTOR -> Datatype.vector(count.number(), length.number(), stride.number(), read(of));
            case HVECTOR -> Datatype.hvector(count.number(), length.number(), bytes(stride), read(of));
            case INDEXED -> Datatype.indexed(lengths.numbers(), places.numbers(), read(of));
            case HINDEXED -> Datatype.hindexed(lengths.numbers(), eachInBytes(places), read(of));
            case INDEXED_BLOCK -> Datatype.indexedBlock(length.number(), places.numbers(), read(of));
            case HINDEXED_BLOCK -> Datatype.hindexedBlock(length.number(), eachInBytes(places), read(of));
            case STRUCT ->
                Datatype.struct(
                        lengths.numbers(),
                        eachInBytes(places),
                        of.list().stream().map(this::read).toArray(Datatype[]::new));
            case RESIZED -> Datatype.resized(read(of), bytes(type.get("lb")), bytes(type.get("extent")));
            case SUBARRAY ->
                Datatype.subarray(
                        type.get("sizes").numbers(),
                        type.get("subsizes").numbers(),
                        type.get("starts").numbers(),
                        type.get("order").choice(Order.class),
                        read(of));
            case DARRAY ->
                Datatype.darray(
                        type.get("rank").number(0, Integer.MAX_VALUE),
                        type.get("sizes").numbers(),
                        distributions(type),
                        type.get("grid").lengths(),
                        type.get("order").choice(Order.class),
                        read(of));
        };
    }

    private static Distribution[] distributions(Field darray) {
        List<Field> dealings = darray.get("distributions").list();
        List<Field> blocks = darray.get("blocks").list(dealings.size());
        Distribution[] distributions = new Distribution[dealings.size()];
        for (int d = 0; d < distributions.length; d++) {
            long block = blocks.get(d).number();
            distributions[d] = switch (dealings.get(d).choice(Dealing.class)) {
                case BLOCK -> block == 0 ? Distribution.BLOCK : Distribution.block(block);
                case CYCLIC -> block == 0 ? Distribution.CYCLIC : Distribution.cyclic(block);
                case NONE -> Distribution.NONE;
            };
        }
        return distributions;
    }

    /** Reads a number that counts bytes, and so may put an element off its alignment. */
    long bytes(Field number) {
        long bytes = number.number();
        offsetBits |= bytes;
        return bytes;
    }

    long[] eachInBytes(Field numbers) {
        return numbers.list().stream().mapToLong(this::bytes).toArray();
    }

    /** The one element of all that was read, if each is aligned; otherwise a byte, since bytes hold anything. */
    Basic arrayElement() {
        if (elements.size() != 1) {
            return Basic.INT8;
        }
        Basic only = elements.iterator().next();
        return offsetBits % only.extent() == 0 ? only : Basic.INT8;
    }
}
