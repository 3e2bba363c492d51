package io.troupe.runtime.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.protocol.ControlMessage.Packet;
import java.io.NotSerializableException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ControlSerializerTest {
    private static final NodeId NODE = new NodeId("host-ü", 2552, -7);
    private static final Member MEMBER = new Member(NODE, new Endpoint("host", 1, 2, 3));
    private static final Candidate CANDIDATE =
            new Candidate(MEMBER, 1, 3, 0, true, List.of(new Candidate.Term("troupe.link", "auto")));
    private static final List<ControlMessage> SAMPLES = List.of(
            new ControlMessage.Application("name", CANDIDATE, 5, 2),
            new ControlMessage.Proposed(1, NODE, 5, "nonce", 0, List.of(MEMBER, MEMBER, MEMBER)),
            new ControlMessage.Rejected(1, NODE, "why"),
            new ControlMessage.Check(5, 1, NODE, 0, 2),
            new ControlMessage.Answer(5, 1, 9, Snapshot.only("is busy")),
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
                .containsAll(Stream.of(ControlMessage.class, Notice.class, Announcement.class, Ballot.class)
                        .flatMap(ControlSerializerTest::leaves)
                        .toList());
    }

    @Test
    void aMemberTakesNoMoreThanARegistrarAllowsForIt() {
        Member widest = new Member(
                new NodeId("10.0.0.1", 65535, Long.MIN_VALUE),
                new Endpoint("10.0.0.1", 65535, Long.MIN_VALUE, Long.MIN_VALUE));
        byte[] bytes = serializer.toBinary(
                new ControlMessage.Proposed(1, NODE, 5, "nonce", 0, List.copyOf(Collections.nCopies(1000, widest))));
        assertThat(bytes.length).isLessThan(1000 * widest.maxEncodedBytes());
    }

    @Test
    void aMessageThatCannotBeSerializedIsNamed() {
        assertThatThrownBy(() -> serializer.toBinary(new Packet(1, 0, new byte[ControlCodec.MAX_BYTES])))
                .hasMessageStartingWith("the control message Packet cannot be serialized");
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
}
