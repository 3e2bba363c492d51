package io.troupe.runtime.internal.link.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.link.Frames;
import io.troupe.runtime.internal.link.Link;
import java.io.IOException;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RingTest {
    private static final RingSize TINY = new RingSize(1024, 128);

    @Property(tries = 60, seed = "1")
    void framesArriveIntactAndADrainedRingHasRoom(@ForAll long seed, @ForAll @IntRange(min = 10, max = 13) int log)
            throws IOException {
        SelfLink link = new SelfLink(RingSize.fitting(1 << log, 1 << 20));
        Frames sent = new Frames(seed, link.chunkBytes());
        Frames received = new Frames(seed, link.chunkBytes());
        Random random = new Random(seed);
        while (received.count() < 300) {
            int offset = link.claim(sent.nextBytes());
            if (offset == Link.FULL) {
                assertThat(sent.count()).as("frames sent into a full ring").isGreaterThan(received.count());
            } else {
                sent.write(link.outbound(), offset);
                link.commit();
            }
            if (random.nextInt(12) == 0) {
                link.poll((at, bytes) -> received.check(link.inbound(), at, bytes), false);
            }
        }
    }

    @Example
    void aFrameOf56BytesTakesOneCacheLine() {
        SelfLink link = new SelfLink(TINY);
        int first = link.claim(56);
        link.commit();

        assertThat(link.outbound().alignmentOffset(first, 64)).isEqualTo(8);
        assertThat(link.claim(56)).isEqualTo(first + 64);
    }

    @Example
    void aHandlerThatKeepsAnsweringDoesNotHoldThePollForEver() throws IOException {
        SelfLink link = new SelfLink(TINY);
        link.claim(8);
        link.commit();

        link.poll(
                (offset, bytes) -> {
                    assertThat(link.claim(8)).isNotEqualTo(Link.FULL);
                    link.commit();
                },
                false);

        assertThat(link.prepareToSleep(false)).isEqualTo(Link.BUSY);
    }

    @Example
    void anOversizedLengthIsRefused() {
        SelfLink link = new SelfLink(TINY);
        link.outbound().putLong(0, 178);

        assertThatThrownBy(() -> link.poll((offset, bytes) -> {}, false))
                .isInstanceOf(IOException.class)
                .hasMessage("the shared ring holds a frame of 177 bytes; the limit is 176");
    }

    @Property(tries = 300, seed = "2")
    void aDamagedRingYieldsFramesWithinItOrACleanError(@ForAll long seed) {
        SelfLink link = new SelfLink(TINY);
        Random random = new Random(seed);
        for (int at = 0; at < TINY.ringBytes(); at += 8) {
            link.outbound().putLong(at, random.nextInt(20) == 0 ? random.nextLong() : random.nextInt(-2, 190));
        }
        try {
            link.poll(
                    (offset, bytes) -> {
                        assertThat(bytes).isBetween(0, 176);
                        assertThat(offset + bytes).isLessThanOrEqualTo(TINY.ringBytes());
                    },
                    false);
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("the limit is");
        }
    }

    @Property(seed = "3")
    void aHostsMemoryGrowsLinearlyAndFitsAContainer(@ForAll @IntRange(min = 2, max = 200) int ranks) {
        OutboxLayout layout = OutboxLayout.among(ranks, new RingSize(1 << 20, 64 << 10));

        assertThat(layout.isSound()).isTrue();
        assertThat(layout.bytes()).isLessThan(1300 << 10);
        assertThat((long) ranks * OutboxLayout.shareAmong(ranks)).isLessThanOrEqualTo(48L << 20);
        assertThat(layout.chunkBytes()).isGreaterThanOrEqualTo(ranks <= 64 ? 64 << 10 : 8 << 10);
    }

    @Property(seed = "4")
    void everySettingGivesASoundLayout(
            @ForAll @IntRange(min = 2, max = 4096) int ranks,
            @ForAll @IntRange(min = 10, max = 26) int log,
            @ForAll @IntRange(min = 4, max = 1 << 18) int sixteens) {
        assertThat(OutboxLayout.among(ranks, RingSize.fitting(1 << log, 16 * sixteens))
                        .isSound())
                .isTrue();
    }
}
