package io.troupe.collectives.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files of ints, as the tests make and inspect them. */
final class Ints {
    static final FileView ALL = new FileView(0, Datatype.INT, Datatype.INT);

    private Ints() {}

    /** The view in which the ranks take turns, an int each. */
    static FileView dealt(Communicator world) {
        return new FileView(4L * world.rank(), Datatype.INT, Datatype.resized(Datatype.INT, 0, 4L * world.size()));
    }

    static SharedFile open(Communicator world, Path path, FileView view) {
        SharedFile file = SharedFile.open(world, path, CREATE, READ, WRITE);
        file.setView(view);
        return file;
    }

    static Data of(int... values) {
        return Data.of(values);
    }

    static void write(Path path, int... values) throws IOException {
        Files.write(path, of(values).pack());
    }

    static int[] read(Path path) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(LITTLE_ENDIAN);
        int[] values = new int[bytes.remaining() / Integer.BYTES];
        bytes.asIntBuffer().get(values);
        return values;
    }
}
