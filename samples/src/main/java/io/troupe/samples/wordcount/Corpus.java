package io.troupe.samples.wordcount;

import io.troupe.collectives.Communicator;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** The files laid end to end, of which each rank reads an equal share of the bytes. */
final class Corpus {
    private final Communicator world;
    private final List<Path> files;

    @FunctionalInterface
    private interface FileStep {
        void run(int index, Path file) throws IOException;
    }

    Corpus(Communicator world, List<Path> files) {
        this.world = world;
        this.files = files;
    }

    /** Collective. If any rank cannot read its share, all throw the same {@link UsageException}. */
    Map<String, Long> countOwnShare() {
        long[] sizes = agreedSizes();
        long total = LongStream.of(sizes).sum();
        long[] starts = new long[sizes.length];
        for (int i = 1; i < sizes.length; i++) {
            starts[i] = starts[i - 1] + sizes[i - 1];
        }
        Map<String, Long> counts = new HashMap<>();
        forEachFile((index, file) -> {
            long from = Math.max(0, shareStart(total, world.rank()) - starts[index]);
            long to = Math.min(sizes[index], shareStart(total, world.rank() + 1) - starts[index]);
            if (from < to) {
                try (SeekableByteChannel channel = Files.newByteChannel(file)) {
                    Words.scan(channel, from, to, word -> counts.merge(word, 1L, Long::sum));
                }
            }
        });
        return counts;
    }

    private long shareStart(long total, int rank) {
        return total / world.size() * rank + Math.min(rank, total % world.size());
    }

    private long[] agreedSizes() {
        long[] own = new long[files.size()];
        forEachFile((index, file) -> {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new IOException("not a regular file");
            }
            own[index] = attributes.size();
        });
        long[] sizes = world.objects().bcast(own, 0);
        forEachFile((index, file) -> {
            if (own[index] != sizes[index]) {
                throw new IOException(
                        "it has " + sizes[index] + " bytes on rank 0 but " + own[index] + " on rank " + world.rank());
            }
        });
        return sizes;
    }

    /** The lowest rank's problem wins, which is the earliest in the text on any number of ranks. */
    private void forEachFile(FileStep step) {
        Optional<String> first = world.objects().allreduce(problemWith(step), (left, right) -> left.or(() -> right));
        if (first.isPresent()) {
            throw new UsageException("wordcount: " + first.get());
        }
    }

    private Optional<String> problemWith(FileStep step) {
        for (int index = 0; index < files.size(); index++) {
            Path file = files.get(index);
            try {
                step.run(index, file);
            } catch (NoSuchFileException e) {
                return Optional.of(file + ": no such file");
            } catch (AccessDeniedException e) {
                return Optional.of(file + ": permission denied");
            } catch (IOException e) {
                return Optional.of(file + ": " + e.getMessage());
            }
        }
        return Optional.empty();
    }
}
