package io.troupe.runtime.internal.cluster.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.cluster.protocol.ControlMessage.Letter;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage.Packet;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage.Status;
import io.troupe.runtime.internal.roster.Endpoint;
import io.troupe.runtime.internal.roster.Notice;
import java.io.NotSerializableException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ControlSerializerTest {
    private static final NodeId NODE = new NodeId("host-ü", 2552, -7);
    private static final Candidate CANDIDATE = new Candidate(
            NODE, 1, 2, 3, 0, new Endpoint("host", 1, "id"), List.of(new Candidate.Term("troupe.link", "auto")));
    private static final List<ControlMessage> SAMPLES = List.of(
            status(new Standing.Absent()),
            status(new Standing.Seeking(CANDIDATE)),
            status(new Standing.Proposing(CANDIDATE, new Proposal(5, "nonce", List.of(1L, 2L, 3L)))),
            status(new Standing.Promised(CANDIDATE, 5)),
            status(new Standing.Holding(5)),
            status(new Standing.Refused("why", List.of())),
            new Letter(5, 0, 1, NODE, 9, new News.Opened()),
            new Letter(5, 0, 1, NODE, 9, new News.Noticed(new Notice(Notice.Kind.LOST, 1, 2, "text"))),
            new ControlMessage.Receipt(5, 1, 10),
            new ControlMessage.Gone(5, 1));

    private final ControlSerializer serializer = new ControlSerializer();

    @Test
    void messagesMakeTheRoundTrip() throws Exception {
        for (ControlMessage message : SAMPLES) {
            assertThat(serializer.fromBinary(serializer.toBinary(message), "")).isEqualTo(message);
        }
    }

    @Test
    void aPacketKeepsItsBytesAndGainsFew() throws Exception {
        byte[] payload = new byte[200_000];
        new Random(1).nextBytes(payload);
        byte[] bytes = serializer.toBinary(new Packet(Long.MIN_VALUE, 2047, payload));
        assertThat(((Packet) serializer.fromBinary(bytes, "")).bytes()).isEqualTo(payload);
        assertThat(bytes.length - payload.length).isLessThan(32);
    }

    @Test
    void everyKindOfMessageIsRegistered() {
        assertThat(ControlCodec.CLASSES)
                .containsAll(Stream.of(ControlMessage.class, Standing.class, News.class)
                        .flatMap(ControlSerializerTest::leaves)
                        .toList());
    }

    @Test
    void theLargestProposalFitsArterysSmallestFrame() {
        List<Long> tickets = new Random(1).longs(Candidate.MAX_SIZE).boxed().toList();
        Status proposal = status(new Standing.Proposing(CANDIDATE, new Proposal(5, "nonce", tickets)));
        assertThat(serializer.toBinary(proposal).length).isLessThan(24 << 10);
    }

    @Test
    void tooManyBytesAreRefusedUnread() {
        assertThatThrownBy(() -> serializer.fromBinary(new byte[ControlCodec.MAX_BYTES + 1], ""))
                .isInstanceOf(NotSerializableException.class)
                .hasMessageContaining("over the limit of 4194304");
    }

    @Property(seed = "1", tries = 400)
    void damagedBytesGiveAMessageOrACleanError(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = serializer.toBinary(SAMPLES.get(random.nextInt(SAMPLES.size())));
        int at = random.nextInt(bytes.length);
        switch (random.nextInt(3)) {
            case 0 -> bytes = Arrays.copyOf(bytes, at);
            case 1 -> bytes[at] = (byte) random.nextInt();
            default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) 0xff);
        }
        try {
            assertThat(serializer.fromBinary(bytes, "")).isInstanceOf(ControlMessage.class);
        } catch (NotSerializableException refused) {
            assertThat(refused).hasMessageStartingWith("not a control message");
        }
    }

    private static Stream<Class<?>> leaves(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(ControlSerializerTest::leaves)
                : Stream.of(type);
    }

    private static Status status(Standing standing) {
        return new Status(NODE, "proof", "name", standing, true);
    }
}
