package io.troupe.samples.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.io.FileView;
import io.troupe.collectives.io.SharedFile;
import io.troupe.datatypes.Data;
import io.troupe.runtime.Status;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * Writes a file through each rank's view and reads it back: collectively and independently, blocking and not. The file
 * is in rank 0's {@code java.io.tmpdir}, which the ranks must share.
 */
final class FileCase implements Case {
    private enum Form {
        COLLECTIVE,
        NON_BLOCKING_COLLECTIVE,
        INDEPENDENT,
        NON_BLOCKING_INDEPENDENT;

        Status transfer(SharedFile file, boolean reading, Data data) {
            return switch (this) {
                case COLLECTIVE -> reading ? file.readAtAll(0, data) : file.writeAll(data);
                case INDEPENDENT -> reading ? file.readAt(0, data) : file.write(data);
                case NON_BLOCKING_COLLECTIVE ->
                    (reading ? file.async().readAll(data) : file.async().writeAtAll(0, data)).await();
                case NON_BLOCKING_INDEPENDENT ->
                    (reading ? file.async().read(data) : file.async().writeAt(0, data)).await();
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace("non_", "non-").replace('_', ' ');
        }
    }

    private final Contents contents;
    private final List<FileView> views;
    private final List<Side> buffers;
    private final int fileBytes;
    private final long expected;

    FileCase(Field vector, int ranks) {
        this.contents = Contents.read(vector);
        int displacement = vector.get("displacement").number(0, Region.MAX_BYTES);
        this.views = vector.get("views").list(ranks).stream()
                .map(view -> new FileView(displacement, contents.element().datatype(), new TypeReader().read(view)))
                .toList();
        this.buffers = vector.get("buffers").list(ranks).stream()
                .map(side -> new Side(side, contents))
                .toList();
        this.fileBytes = displacement + vector.get("fileBytes").number(0, Region.MAX_BYTES);
        this.expected = vector.get("expected").number();
    }

    @Override
    public void replay(Communicator ranks, Findings findings) {
        int rank = ranks.rank();
        Side side = buffers.get(rank);
        byte[] initial = contents.generate(side.bytes(), rank, 0);
        try (SharedFile file = SharedFile.open(ranks, newPath(ranks), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
            int storage = rank;
            for (Form form : Form.values()) {
                file.truncate(0);
                file.setView(views.get(rank));
                Operand source = new Operand(side, Storage.number(storage++), initial);
                source.fill();
                Status written = form.transfer(file, false, source.data());
                findings.expect(
                        "the bytes of the " + form + " write", source.data().bytes(), written.bytes());
                source.expectUnchanged("the " + source.storage() + " after the " + form + " write", findings);
                ranks.barrier();

                Operand target = new Operand(side, Storage.number(storage++), initial);
                form.transfer(file, true, target.data());
                findings.expectCrc(
                        "what the " + form + " read put in a " + target.storage(),
                        Findings.crc(source.data().pack()),
                        target.data().pack());
                checkWhole(file, "the file after the " + form + " write", findings);
            }
            // Rank 0 deletes the file as it closes, which on NFS would fail the reads of others.
            ranks.barrier();
        }
    }

    private void checkWhole(SharedFile file, String what, Findings findings) {
        byte[] whole = new byte[fileBytes];
        file.setView(FileView.BYTES);
        file.read(Data.of(whole));
        findings.expect("the size of " + what, fileBytes, file.size());
        findings.expectCrc(what, expected, whole);
    }

    private static Path newPath(Communicator ranks) {
        Path own = Path.of(System.getProperty("java.io.tmpdir"), "troupe-conformance-" + UUID.randomUUID());
        byte[] name = own.toAbsolutePath().toString().getBytes(UTF_8);
        int[] length = {name.length};
        ranks.bcast(length, 0);
        name = Arrays.copyOf(name, length[0]);
        ranks.bcast(name, 0);
        return Path.of(new String(name, UTF_8));
    }
}
