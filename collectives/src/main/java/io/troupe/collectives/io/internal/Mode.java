package io.troupe.collectives.io.internal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The options that a file was opened with, a bit for each, so that ranks can compare them. */
record Mode(long bits) {
    private static final List<OpenOption> KNOWN = Stream.<OpenOption>concat(
                    Stream.of(StandardOpenOption.values()), Stream.of(LinkOption.NOFOLLOW_LINKS))
            .toList();

    static Mode of(OpenOption... options) {
        long bits = 0;
        for (OpenOption option : options) {
            if (!KNOWN.contains(option)) {
                throw new IllegalArgumentException("the option " + option + " is not one of " + KNOWN);
            }
            bits |= bit(option);
        }
        if ((bits & bit(APPEND)) != 0 && (bits & bit(TRUNCATE_EXISTING)) != 0) {
            throw new IllegalArgumentException("APPEND cannot go with TRUNCATE_EXISTING");
        }
        if ((bits & (bit(READ) | bit(WRITE))) == 0) {
            bits |= bit((bits & bit(APPEND)) != 0 ? WRITE : READ);
        }
        // As FileChannel does, ignore what only a writer may ask for.
        boolean writes = (bits & bit(WRITE)) != 0;
        return new Mode(writes ? bits : bits & ~(bit(CREATE) | bit(CREATE_NEW) | bit(TRUNCATE_EXISTING)));
    }

    private static long bit(OpenOption option) {
        return 1L << KNOWN.indexOf(option);
    }

    boolean has(OpenOption option) {
        return (bits & bit(option)) != 0;
    }

    /** What a rank passes to the file system. The options left out must act once, or would defeat writes at offsets. */
    Set<OpenOption> forChannel(boolean creator) {
        Set<OpenOption> options = new HashSet<>(list());
        options.removeAll(Set.of(APPEND, TRUNCATE_EXISTING, DELETE_ON_CLOSE));
        if (!creator) {
            options.removeAll(Set.of(CREATE, CREATE_NEW));
        }
        return options;
    }

    private List<OpenOption> list() {
        return KNOWN.stream().filter(this::has).toList();
    }

    @Override
    public String toString() {
        return list().toString();
    }
}
