package io.troupe.samples.heat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.imageio.ImageIO;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeatTest {
    /** Step 5 of a plate of size 12. Users hold files like it, so it is never to be made anew. */
    private static final Path VERSION_1 = Path.of("src/test/resources/heat/version-1.heat");

    private static final int HEADER_BYTES = 32;

    private final Path directory;
    private final Path saved;

    HeatTest(@TempDir Path directory) {
        this.directory = directory;
        this.saved = directory.resolve("saved");
    }

    private static List<String> heat(int ranks, int size, int steps, Object... more) {
        List<String> args = new ArrayList<>(List.of("--size=" + size, "--steps=" + steps));
        Arrays.stream(more).map(Object::toString).forEach(args::add);
        return SharedCluster.linesOf(ranks, Heat.parse(args.toArray(String[]::new))::run);
    }

    private static AbstractThrowableAssert<?, ?> refused(int size, int steps, Object... more) {
        return assertThatThrownBy(() -> heat(3, size, steps, more)).isInstanceOf(UsageException.class);
    }

    @ParameterizedTest
    @CsvSource({"50, 4, 3", "13, 6, 9", "2, 7, 9", "1, 4, 2"})
    void aResumedRunOnOtherRanksGivesTheSameBytesAsOneRank(int size, int before, int after) {
        Path alone = directory.resolve("alone");
        heat(1, size, 20, "--checkpoint", alone);
        heat(before, size, 9, "--checkpoint", saved);
        assertThat(heat(after, size, 20, "--resume", saved, "--checkpoint", saved))
                .startsWith("Resumed " + saved + " at step 9");
        assertThat(saved).hasSameBinaryContentAs(alone);
    }

    @Test
    void aVersion1FileResumesToWhatAPlainLoopGives() throws IOException {
        heat(4, 12, 5, "--resume", VERSION_1, "--checkpoint", saved);
        assertThat(saved).hasSameBinaryContentAs(VERSION_1);

        double[][] expected = cells(VERSION_1, 12);
        for (int step = 5; step < 15; step++) {
            double[][] old = expected;
            expected = new double[14][14];
            for (int r = 1; r <= 12; r++) {
                for (int c = 1; c <= 12; c++) {
                    expected[r][c] = (old[r][c] + old[r - 1][c] + old[r + 1][c] + old[r][c - 1] + old[r][c + 1]) * 0.2;
                }
            }
        }
        heat(6, 12, 15, "--resume", VERSION_1, "--checkpoint", saved);
        assertThat(expected[6][6]).isPositive();
        assertThat(cells(saved, 12)).isDeepEqualTo(expected);
    }

    /** The cells, inside a border of zeros. */
    private static double[][] cells(Path checkpoint, int size) throws IOException {
        DoubleBuffer stored = ByteBuffer.wrap(Files.readAllBytes(checkpoint))
                .position(HEADER_BYTES)
                .asDoubleBuffer();
        double[][] cells = new double[size + 2][size + 2];
        for (int row = 1; row <= size; row++) {
            stored.get(cells[row], 1, size);
        }
        return cells;
    }

    @Test
    void theSameArgumentsServeAFirstStartAndARestart() throws IOException {
        Files.writeString(directory.resolve("saved.partial"), "left by a crash");
        Object[] options = {"--checkpoint", saved, "--checkpoint-every", 4, "--resume-if-exists", saved};
        List<String> first = heat(2, 12, 10, options);
        assertThat(first)
                .startsWith("Saved step 4 to " + saved, "Saved step 8 to " + saved, "Saved step 10 to " + saved);
        assertThat(heat(2, 12, 10, options))
                .containsExactly("Resumed " + saved + " at step 10", first.get(2), first.get(3));
        assertThat(directory.toFile().list()).containsExactly("saved");
    }

    @Test
    void aFileThatIsNotASoundCheckpointIsRefusedAndKept() throws IOException {
        refusesChanged(bytes -> Arrays.copyOf(bytes, 1183), "truncated, with 1183 bytes instead of 1184");
        refusesChanged(bytes -> Arrays.copyOf(bytes, 20), "truncated to 20 bytes");
        refusesChanged(bytes -> new byte[0], "truncated to 0 bytes");
        refusesChanged(bytes -> Arrays.copyOf(bytes, 1185), "too long");
        refusesChanged(flip(0), "not a heat checkpoint");
        refusesChanged(flip(11), "version 3");
        refusesChanged(flip(15), "--size 14, not 12");
        refusesChanged(flip(23), "checksum");
        refusesChanged(flip(1000), "checksum");
    }

    private static UnaryOperator<byte[]> flip(int at) {
        return bytes -> {
            bytes[at] ^= 2;
            return bytes;
        };
    }

    private void refusesChanged(UnaryOperator<byte[]> change, String message) throws IOException {
        byte[] changed = change.apply(Files.readAllBytes(VERSION_1));
        Files.write(saved, changed);
        refused(12, 9, "--resume-if-exists", saved, "--checkpoint", saved).hasMessageContaining(message);
        assertThat(saved).hasBinaryContent(changed);
    }

    @Test
    void mistakenArgumentsAreNamed() {
        refused(12, 4, "--resume", VERSION_1).hasMessageContaining("at step 5, which is past --steps 4");
        refused(12, 4, "--resume", saved).hasMessageContaining("no such file");
        refused(12, 4, "--resume", directory).hasMessageContaining("not a regular file");
        refused(12, 4, "--checkpoint", saved.resolve("below")).hasMessageContaining("not a writable directory");
        refused(12, 4, "--image", directory).hasMessageContaining("is a directory");
        refused(12, 4, "--image", saved, "--resume", saved).hasMessageContaining("would overwrite");
        refused(12, 4, "--checkpoint-every", 2).hasMessageContaining("needs --checkpoint");
        refused(0, 4).hasMessageContaining("from 1 to 32768");
    }

    @Test
    void thePictureIsTheSameOnAnyRanksAndColdInItsCorners() throws IOException {
        Path alone = directory.resolve("alone.png");
        Path together = directory.resolve("together.png");
        heat(1, 60, 3, "--image", alone);
        heat(4, 60, 3, "--image", together);
        assertThat(together).hasSameBinaryContentAs(alone);
        BufferedImage image = ImageIO.read(together.toFile());
        int[] levels = image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null);
        assertThat(levels[0]).isZero();
        assertThat(Arrays.stream(levels).max().orElseThrow()).isGreaterThan(240);
    }
}
