package io.troupe.samples.conformance;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;

/** Checks a type's bounds, then packs and unpacks with it in every kind of memory, at once and in pieces. */
final class DatatypeCase implements Case {
    // Odd, so that pieces end inside elements.
    private static final int PIECE_BYTES = 13;

    private record Expected(
            long size, long lb, long extent, long trueLb, long trueExtent, long packed, long unpacked) {}

    private final Contents contents;
    private final Side side;
    private final Expected expected;

    DatatypeCase(Field vector) {
        this.contents = Contents.read(vector);
        this.side = new Side(vector.get("buffer"), contents);
        Field values = vector.get("expected");
        this.expected = new Expected(
                values.get("size").number(),
                values.get("lb").number(),
                values.get("extent").number(),
                values.get("trueLb").number(),
                values.get("trueExtent").number(),
                values.get("packed").number(),
                values.get("unpacked").number());
    }

    @Override
    public void replay(Communicator ranks, Findings findings) {
        Datatype type = side.type();
        findings.expect("size", expected.size, type.size());
        findings.expect("lb", expected.lb, type.lb());
        findings.expect("extent", expected.extent, type.extent());
        findings.expect("trueLb", expected.trueLb, type.trueLb());
        findings.expect("trueExtent", expected.trueExtent, type.trueExtent());

        byte[] initial = contents.generate(side.bytes(), 0, 0);
        for (Storage storage : Storage.values()) {
            Region source = side.allocate(storage);
            source.fill(initial);
            Data data = side.data(source);

            byte[] packed = data.pack();
            findings.expectCrc("the bytes packed from a " + storage, expected.packed, packed);
            Region target = side.allocate(storage);
            side.data(target).unpack(Data.of(packed), 0);
            findings.expectCrc("the " + storage + " unpacked into", expected.unpacked, target.snapshot());

            byte[] pieces = new byte[packed.length];
            copyInPieces(data, Data.of(pieces));
            findings.expectCrc("the bytes packed in pieces from a " + storage, expected.packed, pieces);
            target.fill(new byte[side.bytes()]);
            copyInPieces(Data.of(pieces), side.data(target));
            findings.expectCrc("the " + storage + " unpacked into in pieces", expected.unpacked, target.snapshot());
        }
    }

    private static void copyInPieces(Data from, Data to) {
        for (long at = 0; at < from.bytes(); at += PIECE_BYTES) {
            Data.copy(from, at, to, at, Math.min(PIECE_BYTES, from.bytes() - at));
        }
    }
}
