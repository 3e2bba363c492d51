package io.troupe.collectives.internal.elastic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** A loop's checkpoint on disk, in the format that docs/elastic.md gives. Every failure names the file. */
final class CheckpointFile {

    private static final long MAGIC =
            ByteBuffer.wrap("TROUPELP".getBytes(UTF_8)).getLong();
    private static final int VERSION = 1;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String PARTIAL = ".partial";

    /** No member takes this long between two writes to its file, unless it has died. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    private final Path path;
    private final int shards;
    private final String shape;
    private final long stateBytes;

    CheckpointFile(Path path, int shards, LoopState state) {
        this.path = path.toAbsolutePath();
        this.shards = shards;
        this.shape = state.shape();
        this.stateBytes = state.bytes();
    }

    /** Empty if there is no file. It also makes sure that one can be written. */
    Optional<PackedState> read() {
        try {
            Files.createDirectories(path.getParent());
            Files.delete(Files.createFile(newPartial()));
        } catch (IOException e) {
            throw failure(Reason.IO, "cannot be written: " + e, e);
        }
        try (FileChannel file = FileChannel.open(path)) {
            stepIn(input(file));
            verify(file);
            return Optional.of(read(input(file)));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (EOFException e) {
            throw failure(Reason.IO, "is damaged: it ends too soon", e);
        } catch (IOException e) {
            throw failure(Reason.IO, "cannot be read: " + e, e);
        }
    }

    private static DataInputStream input(FileChannel file) throws IOException {
        return new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    }

    private long stepIn(DataInputStream in) throws IOException {
        if (in.readLong() != MAGIC) {
            throw failure(Reason.IO, "is damaged, or is not a loop's checkpoint", null);
        }
        int version = in.readInt();
        if (version != VERSION) {
            throw failure(
                    Reason.IO,
                    "is damaged or from a later release: its format is " + version + ", and this one reads " + VERSION,
                    null);
        }
        return in.readLong();
    }

    private void verify(FileChannel file) throws IOException {
        DataInputStream in = input(file);
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[BUFFER_BYTES];
        for (long left = file.size() - Integer.BYTES; left > 0; left -= BUFFER_BYTES) {
            int length = (int) Math.min(BUFFER_BYTES, left);
            in.readFully(buffer, 0, length);
            checksum.update(buffer, 0, length);
        }
        if (in.readInt() != (int) checksum.getValue()) {
            throw failure(Reason.IO, "is damaged: its checksum does not match", null);
        }
    }

    private PackedState read(DataInputStream in) throws IOException {
        long step = stepIn(in);
        int savedShards = in.readInt();
        String savedShape = in.readUTF();
        if (savedShards != shards || !savedShape.equals(shape)) {
            throw failure(
                    Reason.MISMATCH,
                    "is of a loop with " + savedShards + " shards and the state " + savedShape + ", but this one has "
                            + shards + " and " + shape,
                    null);
        }
        View state = View.scratch(Element.BYTE, stateBytes);
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        for (long at = 0; at < stateBytes; at += BUFFER_BYTES) {
            int length = (int) Math.min(BUFFER_BYTES, stateBytes - at);
            in.readFully(buffer.array(), 0, length);
            View.copy(View.ofBytes(buffer), 0, state, at, length);
        }
        return new PackedState(step, state);
    }

    /** Replaces the file in one move, unless it is of a later step, as it may be while the members are partitioned. */
    void write(PackedState state) {
        Path partial = newPartial();
        try {
            deleteAbandoned();
            try {
                write(state, partial);
                if (savedStep() < state.step()) {
                    Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
                }
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw failure(Reason.IO, "cannot be written at step " + state.step() + ": " + e, e);
        }
    }

    private void write(PackedState state, Path to) throws IOException {
        try (FileOutputStream file = new FileOutputStream(to.toFile())) {
            CRC32C checksum = new CRC32C();
            DataOutputStream out = new DataOutputStream(
                    new CheckedOutputStream(new BufferedOutputStream(file, BUFFER_BYTES), checksum));
            out.writeLong(MAGIC);
            out.writeInt(VERSION);
            out.writeLong(state.step());
            out.writeInt(shards);
            out.writeUTF(shape);
            ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
            for (long at = 0; at < stateBytes; at += BUFFER_BYTES) {
                int length = (int) Math.min(BUFFER_BYTES, stateBytes - at);
                View.copy(state.bytes(), at, View.ofBytes(buffer), 0, length);
                out.write(buffer.array(), 0, length);
            }
            out.writeInt((int) checksum.getValue());
            out.flush();
            file.getFD().sync();
        }
    }

    private long savedStep() throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            return stepIn(input(file));
        } catch (NoSuchFileException none) {
            return -1;
        }
    }

    private Path newPartial() {
        return path.resolveSibling(path.getFileName() + "." + UUID.randomUUID() + PARTIAL);
    }

    private void deleteAbandoned() throws IOException {
        Pattern names =
                Pattern.compile(Pattern.quote(path.getFileName() + ".") + "[0-9a-f-]{36}" + Pattern.quote(PARTIAL));
        long before = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
        try (DirectoryStream<Path> partials = Files.newDirectoryStream(
                path.getParent(),
                file -> names.matcher(file.getFileName().toString()).matches())) {
            for (Path partial : partials) {
                if (partial.toFile().lastModified() < before) {
                    Files.deleteIfExists(partial);
                }
            }
        }
    }

    private TroupeException failure(Reason reason, String what, @Nullable Throwable cause) {
        return new TroupeException(reason, -1, "the checkpoint " + path + " " + what, cause);
    }
}
