package io.troupe.samples.heat;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.io.FileView;
import io.troupe.collectives.io.SharedFile;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import io.troupe.samples.UsageException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A plate in a file: a header, then all cells row by row, with no trace of the ranks that wrote them. The format is in
 * docs/heat.md. Files of every version must stay readable. Every method is collective.
 */
final class Checkpoint {
    private static final byte[] MAGIC = "TROUPEHT".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 32;

    private Checkpoint() {}

    /** Replaces the file at once, with one that is complete and on the disk, so a crash leaves the old or the new. */
    static void save(Plate plate, Path path) {
        Communicator ranks = plate.ranks();
        Path partial = path.resolveSibling(path.getFileName() + ".partial");
        byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                .put(MAGIC)
                .putInt(VERSION)
                .putInt(plate.block().size())
                .putLong(plate.step())
                .putLong(checksum(plate))
                .array();
        // Not truncated: a rank left over from a failed job may still have it open.
        RankZero.does(ranks, "remove " + partial, () -> Files.deleteIfExists(partial));
        try (SharedFile file = SharedFile.open(ranks, partial, CREATE_NEW, WRITE)) {
            file.writeAll(ranks.rank() == 0 ? Data.of(header) : Data.EMPTY);
            file.setView(cellsOf(plate));
            file.writeAll(plate.cells());
            file.sync();
        }
        RankZero.does(ranks, "replace " + path, () -> Files.move(partial, path, ATOMIC_MOVE));
    }

    /**
     * Fills the plate from a file, or returns false if there is none.
     *
     * @throws UsageException unless it is a sound checkpoint of a plate of this size
     */
    static boolean load(Plate plate, Path path) {
        try (SharedFile file = SharedFile.open(plate.ranks(), path)) {
            long checksum = readHeader(file, plate, path);
            file.setView(cellsOf(plate));
            file.readAll(plate.cells());
            if (checksum(plate) != checksum) {
                throw refusal(path, "it is damaged, as its contents do not match its checksum");
            }
            return true;
        } catch (TroupeException e) {
            if (e.reason() != TroupeException.Reason.IO) {
                throw e;
            }
            // If only a later rank misses it, the file exists but is not shared, and starting afresh would lose it.
            int rank = e.peer().orElseThrow();
            if (e.getCause() instanceof NoSuchFileException && rank == 0) {
                return false;
            }
            throw refusal(path, "rank " + rank + " met " + e.getCause());
        }
    }

    /** Sets the plate's step, and returns the checksum. */
    private static long readHeader(SharedFile file, Plate plate, Path path) {
        byte[] bytes = new byte[HEADER_BYTES];
        long read = file.readAll(Data.of(bytes)).bytes();
        int compared = (int) Math.min(read, MAGIC.length);
        if (!Arrays.equals(bytes, 0, compared, MAGIC, 0, compared)) {
            throw refusal(path, "it is not a heat checkpoint");
        }
        if (read < HEADER_BYTES) {
            throw refusal(path, "it is truncated to " + read + " bytes, and the header alone has " + HEADER_BYTES);
        }
        ByteBuffer header = ByteBuffer.wrap(bytes).position(MAGIC.length);
        int version = header.getInt();
        if (version != VERSION) {
            throw refusal(path, "its format has version " + version + ", and this release reads version " + VERSION);
        }
        int size = header.getInt();
        if (size != plate.block().size()) {
            throw refusal(
                    path,
                    "its plate has --size " + size + ", not " + plate.block().size());
        }
        long expected = HEADER_BYTES + (long) Double.BYTES * size * size;
        long actual = file.size();
        if (actual != expected) {
            String state = actual < expected ? "truncated" : "too long";
            throw refusal(path, "it is " + state + ", with " + actual + " bytes instead of " + expected);
        }
        plate.setStep(header.getLong());
        return header.getLong();
    }

    private static UsageException refusal(Path path, String why) {
        return new UsageException("heat: cannot resume " + path + ": " + why);
    }

    private static FileView cellsOf(Plate plate) {
        return new FileView(HEADER_BYTES, DOUBLE, plate.block().inPlate(), BIG_ENDIAN);
    }

    /** A sum, so that ranks can add up their own cells in any order; each term depends on its cell's place too. */
    static long checksum(Plate plate) {
        long size = plate.block().size();
        long[] sum = {0};
        plate.forEach((row, column, temperature) ->
                sum[0] += term(1 + row * size + column, Double.doubleToRawLongBits(temperature)));
        plate.ranks().allreduce(sum, Op.SUM);
        return sum[0] + term(0, plate.step());
    }

    /** SplitMix64's mixing function, which is one-to-one, so that no change to a single word can go unseen. */
    private static long term(long place, long word) {
        long z = word + (place + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }
}
