package io.troupe.runtime.internal.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Names a running kernel, a directory in it and a user. Nodes with the same id can probably share a file; containers
 * with a {@code /dev/shm} each have different ids.
 */
final class HostId {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    private HostId() {}

    static String of(Path directory, String host) {
        return kernel() + "/" + identity(directory, host) + "/" + System.getProperty("user.name");
    }

    static boolean maybeSameMachine(String one, String other) {
        return other.startsWith(one.substring(0, one.indexOf('/') + 1));
    }

    private static String kernel() {
        try {
            return Files.readString(BOOT_ID).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }

    private static String identity(Path directory, String host) {
        try {
            return String.valueOf(
                    Files.readAttributes(directory, BasicFileAttributes.class).fileKey());
        } catch (IOException missing) {
            return host;
        }
    }
}
