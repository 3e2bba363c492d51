package io.troupe.rma.internal.protocol;

import static io.troupe.datatypes.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.layout.LayoutCodec;
import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.server.Applier;
import io.troupe.rma.internal.server.WindowMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BatchTest {
    private static final Datatype STRIDED = Datatype.vector(3, 1, 2, INT);
    private static final int GUARD = 16;

    private final List<Batch> sealed = new ArrayList<>();
    private final BatchWriter writer = new BatchWriter(sealed::add);

    private static Access sum(Datatype type, long count, boolean fetches) {
        int[] values = new int[(int) (count * type.size() / Integer.BYTES)];
        Arrays.fill(values, 1);
        View data = Internals.of(Data.of(values));
        return new Access(
                0, 1, count, Internals.of(type), Internals.of(Op.SUM), data, fetches ? data : null, null, data.bytes());
    }

    private static MessageBuffer bytesOf(Batch batch) {
        MessageBuffer buffer = MessageBuffer.of(batch.bytes());
        batch.read(0, buffer.data(), 0, batch.bytes());
        return buffer;
    }

    @Test
    void smallOperationsShareABatchAndATypeIsSentOnce() {
        for (int round = 0; round < 2; round++) {
            IntStream.range(0, 10).forEach(i -> writer.write(sum(STRIDED, 1, false), 0));
            writer.seal();
        }
        int operations = 10 * (Format.HEADER_BYTES + 12);
        int definition = Format.HEADER_BYTES + LayoutCodec.encode(Internals.of(STRIDED)).length;
        assertThat(sealed).extracting(Batch::bytes).containsExactly(definition + operations, operations);
    }

    @Test
    void aLargeOperationIsNeitherCopiedNorSentWhole() {
        writer.write(sum(INT, 1 << 20, true), 0);
        assertThat(sealed)
                .allMatch(batch -> batch.bytes() <= Format.BATCH_BYTES && batch.copiedBytes() == Format.HEADER_BYTES);
        assertThat(sealed.stream().mapToInt(Batch::fetchedBytes).sum()).isEqualTo(4 << 20);
    }

    @Property(tries = 3000, seed = "4")
    void aDamagedBatchIsRejectedOrStaysInsideTheWindow(@ForAll long seed) {
        sealed.clear();
        BatchWriter fresh = new BatchWriter(sealed::add);
        fresh.lock(true, 1);
        fresh.write(sum(STRIDED, 2, true), 0);
        fresh.write(sum(INT, 3, false), 0);
        fresh.unlock();
        fresh.seal();
        Random random = new Random(seed);
        MessageBuffer buffer = damaged(bytesOf(sealed.get(0)), random);

        BatchReader.Contents contents;
        try {
            contents = new BatchReader().read(buffer, buffer.capacity());
        } catch (IllegalArgumentException e) {
            assertThat(e).message().isNotBlank();
            return;
        }
        int[] memory = new int[3 * GUARD];
        WindowMemory window = WindowMemory.fixed(Internals.of(Data.of(memory, GUARD, GUARD)), Integer.BYTES);
        Applier applier = new Applier(window);
        View fetched = MessageBuffer.of(contents.fetchedBytes()).data();
        contents.entries().stream()
                .filter(Entry.OnMemory.class::isInstance)
                .forEach(entry -> applier.apply((Entry.OnMemory) entry, buffer.data(), 0, fetched, 0));
        Arrays.fill(memory, GUARD, 2 * GUARD, 0);
        assertThat(memory).containsOnly(0);
    }

    @Property(tries = 1000, seed = "5")
    void aDamagedReplyIsRejectedOrNamesOnlyTheBatchsOperations(@ForAll long seed) {
        sealed.clear();
        IntStream.range(0, 3).forEach(i -> writer.write(sum(INT, 1, false), 0));
        writer.seal();
        Refusal refusal = new Refusal(true, "too far");
        byte[] sound =
                BatchReply.encode(List.of(new BatchReply.Refused(0, refusal), new BatchReply.Refused(2, refusal)));
        MessageBuffer reply = damaged(MessageBuffer.of(sound), new Random(seed));
        try {
            assertThat(BatchReply.refusals(reply, reply.capacity(), sealed.get(0)))
                    .extracting(BatchReply.Refused::index)
                    .isSorted()
                    .allMatch(index -> index >= 0 && index < 3);
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("is not a possible");
        }
    }

    private static MessageBuffer damaged(MessageBuffer sound, Random random) {
        for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
            sound.bytes()[random.nextInt(sound.capacity())] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(12));
        }
        return random.nextInt(8) == 0 ? sound.resized(random.nextInt(sound.capacity())) : sound;
    }
}
