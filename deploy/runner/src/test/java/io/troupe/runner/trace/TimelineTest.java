package io.troupe.runner.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelineTest {
    @TempDir
    Path directory;

    @Test
    void aLongJobKeepsItsLatestCallsAndNamesStayText() throws IOException {
        Path file = directory.resolve("trace.json");
        Timeline timeline = new Timeline(file, 100, directory);
        CallRing ring = CallRing.open(timeline.ringOf(7));
        String name = "a \"name\"\n\\ é";
        long overwritten = ring.started("receive", name, 0, -1);
        for (int call = 0; call < 5000; call++) {
            ring.ended(ring.started("barrier", call < 3000 ? "dup#" + call : name, 0, call), 0, -1, false);
        }
        ring.started("bcast", name, 0, 5000);
        ring.ended(overwritten, 0, -1, true);

        assertThat(timeline.write().get(0)).startsWith("wrote the last 1000 of 5002 calls");
        List<JsonNode> calls = new ObjectMapper()
                .readTree(file.toFile())
                .get("traceEvents")
                .valueStream()
                .filter(event -> event.has("dur"))
                .toList();
        assertThat(calls)
                .hasSize(1000)
                .allMatch(call -> call.at("/args/on").asText().equals(name));
        assertThat(calls)
                .flatExtracting(call -> call.findValuesAsText("outcome"))
                .containsExactly("unfinished");
    }

    @Test
    void theLastToEnterIsBlamedOnlyWhileOthersWereInTheCall() {
        long second = 1_000_000_000L;
        List<Span> bcast = List.of(span(0, 0, second), span(1, second, 6 * second), span(2, 4 * second, 6 * second));
        assertThat(new Delays(3, bcast).lines())
                .containsExactly(
                        "rank 2 kept the others waiting for 4.000 s in all: it was last into 1 of 1 collectives");
    }

    private static Span span(int rank, long start, long end) {
        return new Span(rank, "bcast", "world", 0, 0, 8, -1, start, end, Span.Outcome.DONE);
    }
}
