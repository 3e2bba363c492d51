package io.troupe.collectives;

import static io.troupe.collectives.JobsOverLinksTest.linkOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.troupe.collectives.metrics.TroupeMetrics;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on two cluster nodes whose connections are reset, fall silent or cannot be made. */
@Tag("slow")
class BrokenConnectionsTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoHundredResetsAtRandomBytesCostOnlyTime(boolean tls) throws Exception {
        String security = tls ? JobsOverLinksTest.arteryTls(directory) : "";
        Random random = new Random(1);
        // One in ten ends in or near the handshake.
        LongSupplier lifetimes =
                () -> random.nextInt(10) == 0 ? random.nextInt(tls ? 3000 : 300) : random.nextInt(100_000);
        try (ProxiedPair pair =
                new ProxiedPair(lifetimes, node -> security + "\n troupe.link = tcp \n" + ownHost(node))) {
            pair.run(world -> {
                MeterRegistry registry = new SimpleMeterRegistry();
                new TroupeMetrics(world).bindTo(registry);
                int[] resets = {0};
                for (int round = 0; resets[0] < 200; round++) {
                    mixedTraffic(world, round);
                    resets[0] = pair.resets();
                    world.allreduce(resets, Op.MIN);
                }
                assertThat(linkOf(world)).isEqualTo(LinkKind.TCP);
                await().until(() ->
                        registry.get("troupe.links.resumed").functionCounter().count() >= 100);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aConnectionThatIsResetOrFallsSilentIsReplaced(String link) throws IOException {
        try (ProxiedPair pair = new ProxiedPair(node -> "troupe { silence-timeout = 250ms, link = " + link + " }")) {
            pair.run(world -> {
                MeterRegistry registry = new SimpleMeterRegistry();
                new TroupeMetrics(world).bindTo(registry);
                harm(world, pair, FaultyProxy::silenceAll);
                await().until(() ->
                        registry.get("troupe.links.resumed").functionCounter().count() >= 1);
                for (int round = 0; round < 5; round++) {
                    harm(world, pair, FaultyProxy::resetAll);
                }
                assertThat(linkOf(world).name()).isEqualToIgnoringCase(link);
            });
        }
    }

    @Test
    void aPairThatCanNoLongerConnectMovesToArtery() throws IOException {
        try (ProxiedPair pair =
                new ProxiedPair(node -> "troupe { link = auto, silence-timeout = 500ms } \n" + ownHost(node))) {
            pair.run(world -> {
                harm(world, pair, FaultyProxy::close);

                assertThat(linkOf(world)).isEqualTo(LinkKind.ARTERY);
            });
        }
    }

    @Test
    void aPairWhoseConnectionsCarryNothingMovesToArtery() throws IOException {
        AtomicLong lifetime = new AtomicLong(Long.MAX_VALUE);
        try (ProxiedPair pair = new ProxiedPair(
                lifetime::get, node -> "troupe { link = auto, silence-timeout = 300ms } \n" + ownHost(node))) {
            pair.run(world -> {
                harm(world, pair, proxy -> {
                    // The six messages of a handshake, and part of what follows.
                    lifetime.set(6 * 40 + 4);
                    proxy.resetAll();
                });

                assertThat(linkOf(world)).isEqualTo(LinkKind.ARTERY);
            });
        }
    }

    @Test
    void aRankThatExitsStaysUntilItsLastMessageHasArrived() throws IOException {
        try (ProxiedPair pair = new ProxiedPair(node -> "troupe { link = tcp, silence-timeout = 2500ms }")) {
            CountDownLatch linked = new CountDownLatch(2);
            pair.run(world -> {
                int[] last = {world.rank() == 0 ? 42 : 0};
                world.barrier();
                linked.countDown();
                await().until(() -> linked.getCount() == 0);
                if (world.rank() == 0) {
                    pair.proxies.forEach(FaultyProxy::silenceAll);
                    world.send(Data.of(last), 1, 0);
                    world.handle.world().leave("its process is exiting");
                } else {
                    world.receive(Data.of(last), 0, 0);
                    assertThat(last).containsExactly(42);
                }
            });
        }
    }

    @Test
    void aWrongAddressIsNamedAndNoRankIsCalledLost() throws IOException {
        CountDownLatch ended = new CountDownLatch(2);
        try (ProxiedPair pair = new ProxiedPair(node -> "troupe.link = tcp")) {
            pair.proxies.forEach(FaultyProxy::close);

            pair.run(world -> {
                assertThatThrownBy(world::barrier)
                        .hasMessageContainingAll(
                                "cannot be reached", "the connection to 127.0.0.1:", "could not be made")
                        .hasMessageNotContaining("lost");
                // The other's node must not look as if it had closed the world.
                ended.countDown();
                await().until(() -> ended.getCount() == 0);
            });
        }
    }

    @Test
    void ofAPairThatCannotTalkOneShrinksAndGoesOn() throws IOException {
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        try (ProxiedPair pair = new ProxiedPair(node -> "troupe { link = tcp, connect-timeout = 2s }")) {
            pair.run(world -> {
                assertThatThrownBy(() -> harm(world, pair, FaultyProxy::close)).isInstanceOf(TroupeException.class);
                try {
                    sizes.add(world.shrink().size());
                } catch (TroupeException e) {
                    assertThat(e.reason()).isEqualTo(Reason.CLOSED);
                }
            });
        }
        assertThat(sizes).containsExactly(1);
    }

    /** Harms the connections while a large message is on its way. */
    private static void harm(Communicator world, ProxiedPair pair, Consumer<FaultyProxy> fault) {
        world.barrier();
        long[] values = LongStream.range(0, 100_000).toArray();
        Request sum = world.async().allreduce(Data.of(values), Op.SUM);
        if (world.rank() == 0) {
            pair.proxies.forEach(fault);
        }
        sum.await();
        assertThat(Arrays.mismatch(
                        values, LongStream.range(0, 100_000).map(i -> 2 * i).toArray()))
                .isEqualTo(-1);
        mixedTraffic(world, 1);
    }

    /** Messages that must keep their order, beside a collective and objects. */
    private static void mixedTraffic(Communicator world, int round) {
        Random sizes = new Random(round);
        int other = 1 - world.rank();
        List<int[]> sent = Stream.generate(
                        () -> sizes.ints(1 << sizes.nextInt(17)).toArray())
                .limit(6)
                .toList();
        List<Request> sends = sent.stream()
                .map(values -> world.async().send(Data.of(values), other, 0))
                .toList();
        int[] values = sizes.ints(1 + sizes.nextInt(50_000)).toArray();
        int[] doubled = IntStream.of(values).map(value -> 2 * value).toArray();
        world.allreduce(values, Op.SUM);
        assertThat(Arrays.mismatch(values, doubled)).isEqualTo(-1);
        for (int[] expected : sent) {
            int[] got = new int[expected.length];
            world.receive(Data.of(got), other, 0);
            assertThat(Arrays.mismatch(got, expected)).isEqualTo(-1);
        }
        sends.forEach(Request::await);
        assertThat(world.objects().allgather("round " + round)).containsExactly("round " + round, "round " + round);
    }

    /** Nodes with different directories for shared memory count as different hosts. */
    private String ownHost(int node) {
        return "troupe.shm.directory = \"" + directory.resolve("host" + node) + "\"";
    }
}
