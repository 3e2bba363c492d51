package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoopCheckpointTest {

    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("not yet there").resolve("model");
    }

    private ElasticLoop.Options options(int shards) {
        return ElasticLoop.Options.of(shards).checkpoint(file(), Duration.ZERO);
    }

    /** Runs a new loop up to a step, and returns the step at which each member joined, and its last state. */
    private List<List<Long>> count(int members, long steps) {
        LoopMembers loop = new LoopMembers();
        return LoopMembers.onAll(members, node -> {
            long[] state = {0};
            return loop.run(
                    node,
                    members,
                    options(12),
                    Data.of(state),
                    member -> List.of(member.step(), LoopMembers.count(member, state, steps)));
        });
    }

    private TroupeException refusal(int shards, Data state) {
        return LoopMembers.failureOf(new LoopMembers().join(0, 1, options(shards), state));
    }

    @Test
    void aLoopResumesOnAnyNumberOfMembers() {
        assertThat(count(2, 2)).containsOnly(List.of(0L, 2256L));
        assertThat(count(3, 100)).containsOnly(List.of(1L, 744365555L));
        assertThat(count(1, 100).get(0)).endsWith(744365555L).first().matches(step -> step > 1);
        assertThat(file().getParent().toFile().list()).containsExactly("model");
    }

    @Test
    void aStateThatWasLeftHalfChangedIsNotSaved() {
        long[] state = {0};
        new LoopMembers()
                .run(0, 1, options(12), Data.of(state), member -> {
                    LoopMembers.count(member, state, 3);
                    state[0] = -1;
                    return member.step();
                })
                .join();
        assertThat(count(1, 100).get(0)).endsWith(744365555L).first().isIn(1L, 2L);
    }

    @Test
    void aStateThatAnExceptionLeftWithoutItsUpdateIsNotSaved() {
        long[] state = {0};
        long[] total = {0};
        new LoopMembers()
                .run(0, 1, options(12), Data.of(state), member -> {
                    while (true) {
                        long step = member.step();
                        member.sum(total, (shard, part) -> part[0] = 12 * step + shard);
                        if (member.step() == 3) {
                            return step;
                        }
                        state[0] = 31 * state[0] + total[0];
                    }
                })
                .join();
        assertThat(count(1, 100).get(0)).endsWith(744365555L).first().isIn(1L, 2L);
    }

    @Test
    void aFileOfVersionOneOpens() throws IOException {
        Files.createDirectories(file().getParent());
        try (var stored = getClass().getResourceAsStream("/loop-checkpoint-1.bin")) {
            Files.copy(stored, file());
        }
        long[] count = {0};
        double[] weights = new double[2];
        try (ElasticLoop member = new LoopMembers()
                .join(0, 1, options(12), Data.of(count), Data.of(weights))
                .join()) {
            assertThat(member.step()).isEqualTo(3);
            assertThat(count).containsExactly(70290);
            assertThat(weights).containsExactly(0.5, -2);
        }
    }

    @Test
    void anyDamageIsRefusedByNameAndTheFileIsLeftAlone() throws IOException {
        count(1, 3);
        byte[] whole = Files.readAllBytes(file());
        List<byte[]> damaged = new ArrayList<>(List.of(Arrays.copyOf(whole, whole.length + 1)));
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 0x10;
            damaged.add(flipped);
            damaged.add(Arrays.copyOf(whole, at));
        }
        for (byte[] bytes : damaged) {
            Files.write(file(), bytes);
            assertThat(refusal(12, Data.of(new long[1]))).hasMessageContainingAll(file().toString(), "damaged");
            assertThat(file()).hasBinaryContent(bytes);
        }
    }

    @Test
    void aFileOfAnotherLoopIsRefused() {
        count(1, 2);
        assertThat(refusal(5, Data.of(new long[1]))).hasMessageContainingAll(file().toString(), "12 shards", "has 5");
        assertThat(refusal(12, Data.of(new int[2]))).hasMessageContainingAll("1 LONG", "2 INT");
    }

    @Test
    void aPathThatCannotBeWrittenIsRefusedAtOnce() throws IOException {
        Files.createFile(file().getParent());
        assertThat(refusal(12, Data.of(new long[1]))).hasMessageContainingAll(file().toString(), "cannot be written");
    }
}
