package io.troupe.runtime.internal.link.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.troupe.runtime.internal.link.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutboxFileTest {
    private static final RingSize SIZE = new RingSize(4096, 256);
    private static final Token NAME = new Token(3, 4);

    @TempDir
    Path directory;

    @Test
    void onlyItsOwnerMayOpenIt() throws IOException {
        OutboxFile first = join(0, 2);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path())))
                .isEqualTo("rw-------");
        first.close();
    }

    @Test
    void itLosesItsNameWhenAllHaveComeAndStaysShared() throws IOException {
        OutboxFile zero = join(0, 3);
        OutboxFile two = join(2, 3);
        assertThat(path()).exists();
        OutboxFile one = OutboxFile.join(directory, NAME, 1, 3, new RingSize(8192, 512), markOf(1));
        assertThat(directory).isEmptyDirectory();

        one.pairWith(0, markOf(0)).own().memory().putLong(OutboxLayout.POOL_START, 42);

        OutboxFile.Outbox seen = zero.pairWith(1, markOf(1)).peers();
        assertThat(seen.memory().getLong(OutboxLayout.POOL_START)).isEqualTo(42);
        assertThat(seen.layout().poolBytes()).isEqualTo(8192);
        List.of(zero, one, two).forEach(OutboxFile::close);
    }

    @Test
    void itIsNotKeptForARankThatHasGone() throws IOException {
        OutboxFile zero = join(0, 2);

        zero.onGone(1);

        assertThat(directory).isEmptyDirectory();
        zero.close();
    }

    @Test
    void theLastRankToLeaveRemovesItAndUntilThenALateOneFindsIt() throws IOException {
        OutboxFile zero = join(0, 4);
        OutboxFile one = join(1, 4);
        zero.close();
        OutboxFile two = join(2, 4);

        assertThat(two.pairWith(1, markOf(1)).peers().owner()).isEqualTo(1);
        one.close();
        assertThat(path()).exists();
        two.close();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void anotherFileOfTheSameNameIsRefused() throws IOException {
        OutboxFile zero = join(0, 3);
        OutboxFile one = join(1, 3);

        assertThatIOException()
                .isThrownBy(() -> zero.pairWith(1, markOf(2)))
                .withMessageContaining("not the file that the peer has");
        assertThatIOException()
                .isThrownBy(() -> zero.pairWith(2, Token.NONE))
                .withMessageContaining("not the file that the peer has");
        List.of(zero, one).forEach(OutboxFile::close);
    }

    @Test
    void aSymbolicLinkIsNotFollowed() throws IOException {
        Path target = Files.createFile(directory.resolve("target"));
        Files.createSymbolicLink(path(), target);

        assertThatIOException().isThrownBy(() -> join(0, 2));
        assertThat(target).isEmptyFile();
    }

    private OutboxFile join(int rank, int ranks) throws IOException {
        return OutboxFile.join(directory, NAME, rank, ranks, SIZE, markOf(rank));
    }

    private static Token markOf(int rank) {
        return new Token(1, rank);
    }

    private Path path() {
        return directory.resolve("troupe-" + NAME.hex());
    }
}
