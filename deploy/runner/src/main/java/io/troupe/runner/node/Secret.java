package io.troupe.runner.node;

import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** What a node must know to become a rank of a job. */
public final class Secret {
    private static final int RANDOM_BYTES = 32;

    private Secret() {}

    public static String random() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    /** The file of a secret in the user's home directory, made on first use. Hosts that share that directory agree on it. */
    public static Path fileOfUser(Path home) {
        Path file = home.resolve(".troupe-secret");
        try {
            if (!Files.exists(file)) {
                create(home, file);
            }
        } catch (IOException e) {
            throw new UsageException("set TROUPE_SECRET or give --secret-file, as " + file + " cannot be made: " + e);
        }
        return file;
    }

    private static void create(Path home, Path file) throws IOException {
        // A temporary file is owner-only. Linking it is atomic, on NFS too, and fails if another node was first.
        Path draft = Files.createTempFile(home, ".troupe-secret", "");
        try {
            Files.createLink(file, Files.writeString(draft, random() + "\n"));
        } catch (FileAlreadyExistsException anotherWasFirst) {
            // Theirs serves as well.
        } finally {
            Files.delete(draft);
        }
    }
}
