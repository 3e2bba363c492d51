package io.troupe.samples.conformance;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import java.util.Arrays;
import java.util.List;

/** A side of a call on one rank, with its memory. */
final class Operand {
    private final Side side;
    private final Storage storage;
    private final Region region;
    private final byte[] initial;

    /** Its memory is zero until it is filled. */
    Operand(Side side, Storage storage, byte[] initial) {
        this.side = side;
        this.storage = storage;
        this.region = side.allocate(storage);
        this.initial = initial;
    }

    void fill() {
        region.fill(initial);
    }

    Data data() {
        return side.data(region);
    }

    Data data(int blocks) {
        return side.data(region, blocks);
    }

    List<Data> blocks() {
        return side.blocks(region);
    }

    byte[] snapshot() {
        return region.snapshot();
    }

    /** Its first items, packed; except that value-and-index pairs keep their padding. */
    byte[] leading(long items) {
        Datatype type = side.type();
        Data data = region.at(side.offset(), items, type);
        if (!type.equals(Datatype.LONG_INT) && !type.equals(Datatype.DOUBLE_INT)) {
            return data.pack();
        }
        return Arrays.copyOfRange(snapshot(), (int) side.offset(), (int) (side.offset() + items * type.extent()));
    }

    void expectUnchanged(String what, Findings findings) {
        findings.expectCrc(what + ", which must not change,", Findings.crc(initial), snapshot());
    }

    Storage storage() {
        return storage;
    }
}
