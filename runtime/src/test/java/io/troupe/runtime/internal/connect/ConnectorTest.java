package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigException;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.protocol.Endpoint;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorTest extends Nodes {
    @Test
    void ranksOfOneHostShareMemoryAndLeaveNoFile() throws IOException {
        Pair pair = pair(node(""), node(""));

        assertThat(pair.one().dial().link().kind()).isEqualTo(LinkKind.SHM);
        assertThat(pair.zero().link().kind()).isEqualTo(LinkKind.SHM);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aRankHasALinkToItself() throws IOException {
        Rank rank = pair(node(""), node("")).zero();
        rank.links.connect(0);

        assertThat(rank.link().kind()).isEqualTo(LinkKind.SELF);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void dialsThatCrossMakeOneLink(String link) throws Exception {
        String keys = "shm.ring-size = 1KiB, tcp.chunk-size = 64, link = " + link;
        Connector zero = node(keys);
        Connector one = node(keys);
        List<Pair> worlds = new ArrayList<>();
        for (int world = 0; world < 40; world++) {
            Pair pair = pair(zero, one);
            (world % 2 == 0 ? pair.zero() : pair.one()).dial();
            pair.zero().dial();
            pair.one().dial();
            worlds.add(pair);
        }

        for (Pair pair : worlds) {
            converse(pair, 3);
        }
        assertThat(worlds)
                .allMatch(pair ->
                        pair.zero().outcomes.get() == 1 && pair.one().outcomes.get() == 1);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void separateDirectoriesMeanTcp() throws IOException {
        Pair pair = pair(node(""), node(ownDirectory()));

        assertThat(pair.one().dial().link().kind()).isEqualTo(LinkKind.TCP);
    }

    @ParameterizedTest
    @CsvSource({"33, 127", "34, 64", "1000, 32"})
    void tcpChunksShrinkInALargeWorld(int ranks, int kibibytes) throws IOException {
        Connector zero = node("link = tcp");
        Connector others = node("link = tcp");
        List<Member> members = new ArrayList<>(Collections.nCopies(ranks, member(others.endpoint())));
        members.set(0, member(zero.endpoint()));
        Pair pair = pair(zero, others, new Roster(1, "large", SECRET, "akka://test", members));

        assertThat(pair.zero().dial().link().chunkBytes()).isEqualTo(kibibytes << 10);
    }

    @Test
    void aDirectoryThatOnlySeemsSharedIsFoundOut() throws IOException {
        assertThat(seeminglyOnOneHost("auto").link().kind()).isEqualTo(LinkKind.TCP);
        assertThat(seeminglyOnOneHost("shm").failure()).contains("cannot open this rank's file");
        try (var files = Files.walk(directory)) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void aMissingDirectoryMeansTcpUnlessShmIsForced() throws IOException {
        String keys = "shm.directory = \"" + directory.resolve("missing") + "\"";
        String forced = keys + ", link = shm";

        assertThat(pair(node(keys), node(keys)).zero().dial().link().kind()).isEqualTo(LinkKind.TCP);
        assertThat(pair(node(forced), node(forced)).zero().dial().failure()).contains("troupe.shm.directory");
    }

    @Test
    void forcedShmFailsBetweenHosts() throws IOException {
        Pair pair = pair(node("link = shm"), node("link = shm, " + ownDirectory()));

        assertThat(pair.zero().dial().failure()).contains("troupe.link is shm", "not on this host");
    }

    @Test
    void forcedTcpFailsAtAClosedPort() throws IOException {
        int port = closedPort();
        Pair pair = pair(node("link = tcp"), node("link = tcp, advertised-port = " + port));

        assertThat(pair.zero().dial().failure())
                .startsWith("the connection to " + HOST + ":" + port + " could not be made");
    }

    @Test
    void aPortThatNeverAnswersIsGivenUp() throws IOException {
        Connector unheard = node("link = tcp, advertised-port = " + silentPort().getLocalPort());

        assertThat(pair(node("link = tcp, connect-timeout = 100ms"), unheard)
                        .zero()
                        .dial()
                        .failure())
                .contains("does not answer", "troupe.connect-timeout");
    }

    @Test
    void aDiallerThatIsDroppedComesAgain() throws IOException {
        ServerSocket busy = silentPort();
        Pair pair = pair(node("link = tcp"), node("link = tcp, advertised-port = " + busy.getLocalPort()));
        pair.zero().dial();

        busy.accept().close();
        busy.accept().close();

        assertThat(pair.zero().outcomes).hasValue(0);
    }

    @Test
    void aWorldThatOpensLateIsStillReached() throws IOException {
        Connector zero = node("");
        Connector one = node("");
        Roster late = roster(zero.endpoint(), one.endpoint());
        Rank early = rank(zero, late, 0).dial();
        pair(zero, one).zero().dial().link();

        assertThat(rank(one, late, 1).link().kind()).isEqualTo(early.link().kind());
    }

    @Test
    void theDirectionThatWorksIsUsedWhileTheOtherHangs() throws Exception {
        Pair pair = pair(node(""), node("advertised-port = " + silentPort().getLocalPort()));
        pair.zero().dial();

        assertThat(pair.one().dial().link().kind()).isEqualTo(LinkKind.SHM);
        converse(pair, 3);
    }

    @Test
    void autoFallsBackToArteryAtBothEnds() throws Exception {
        Pair pair = pair(node(""), node("advertised-port = " + closedPort()));
        assertThat(pair.zero().dial().link().kind()).isEqualTo(LinkKind.ARTERY);

        // Rank 1 can reach rank 0's port, and is turned away there.
        assertThat(pair.one().dial().link().kind()).isEqualTo(LinkKind.ARTERY);
        converse(pair, 3);
    }

    @Test
    void aFirstPacketOpensTheArteryLink() throws Exception {
        Pair pair = pair(node(""), node("advertised-port = " + closedPort()));
        pair.zero().dial();

        converse(pair, 3);

        assertThat(pair.one().link().kind()).isEqualTo(LinkKind.ARTERY);
    }

    @Test
    void aLinkThatHasBeenClosedGetsNoOtherConnection() throws Exception {
        Connector zero = node("");
        Connector one = node("");
        Roster roster = roster(zero.endpoint(), one.endpoint());
        Pair pair = pair(zero, one, roster);
        pair.one().dial().link();
        pair.zero().link();
        pair.zero().links.onClosed(1);

        assertThat(rank(node(""), roster, 1).dial().failure()).isEqualTo("its connection closed");
        converse(pair, 3);
    }

    @Test
    void loopbackAdvertisedByAnotherMachineIsRefusedByName() throws IOException {
        Connector zero = node("link = tcp");
        Roster roster = roster(zero.endpoint(), new Endpoint(HOST, closedPort(), 1, 2));

        assertThat(rank(zero, roster, 0).dial().failure()).contains("troupe.advertised-host");
    }

    @Test
    void aPortInUseIsReportedAndAClosedConnectorFreesIt() throws IOException {
        Connector first = node("");
        String samePort = "port = " + first.endpoint().port();
        assertThatThrownBy(() -> node(samePort))
                .isInstanceOf(TroupeException.class)
                .hasMessageContaining("troupe.port");

        first.close();

        await().forever()
                .ignoreException(TroupeException.class)
                .until(() -> node(samePort).endpoint(), first.endpoint()::equals);
    }

    @ParameterizedTest
    @CsvSource({
        "link, udp",
        "port, 65536",
        "advertised-host, 0.0.0.0",
        "connect-timeout, 0s",
        "shm.ring-size, 3000",
        "shm.ring-size, 512",
        "shm.chunk-size, 100",
        "tcp.chunk-size, 8MiB",
        "artery.window, 10"
    })
    void aBadSettingIsRefusedByName(String key, String value) {
        assertThatThrownBy(() -> LinkSettings.from(config(key + " = \"" + value + "\"")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("troupe." + key, value);
    }

    private Rank seeminglyOnOneHost(String link) throws IOException {
        Connector zero = node("link = " + link);
        Connector one = node("link = " + link + ", " + ownDirectory());
        Endpoint posing = new Endpoint(
                HOST,
                one.endpoint().port(),
                zero.endpoint().machineId(),
                zero.endpoint().hostId());
        return pair(zero, one, roster(zero.endpoint(), posing)).zero().dial();
    }

    private String ownDirectory() throws IOException {
        Path own = Files.createTempDirectory(directory, "host");
        return "shm.directory = \"" + own + "\"";
    }
}
