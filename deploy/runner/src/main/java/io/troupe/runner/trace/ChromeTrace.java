package io.troupe.runner.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;

/** Writes spans in Chrome's trace format. Each rank has a row, and more below it only where its calls overlap. */
final class ChromeTrace {
    private static final int NANOS_IN_MICROS_DIGITS = 3;

    private ChromeTrace() {}

    /** Each rank's spans are in the order that they started. */
    static void write(OutputStream out, int ranks, List<Span> spans) throws IOException {
        long origin = spans.stream().mapToLong(Span::start).min().orElse(0);
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.writeStartObject();
            json.writeArrayFieldStart("traceEvents");
            List<Rows> rows = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                rows.add(new Rows());
                begin(json, "M", "process_name", rank, rank);
                json.writeObjectFieldStart("args");
                json.writeStringField("name", "rank " + rank);
                end(json);
            }
            for (Span span : spans) {
                write(json, span, span.rank() + ranks * rows.get(span.rank()).place(span), origin);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    /** Gives each span the highest row that is free. */
    private static final class Rows {
        private record Busy(int row, long until) {}

        private final PriorityQueue<Busy> busy = new PriorityQueue<>(Comparator.comparingLong(Busy::until));
        private final BitSet taken = new BitSet();

        int place(Span span) {
            while (!busy.isEmpty() && busy.element().until() <= span.start()) {
                taken.clear(busy.remove().row());
            }
            int row = taken.nextClearBit(0);
            taken.set(row);
            busy.add(new Busy(row, span.end()));
            return row;
        }
    }

    private static void write(JsonGenerator json, Span span, int row, long origin) throws IOException {
        begin(json, "X", span.kind(), span.rank(), row);
        json.writeNumberField("ts", BigDecimal.valueOf(span.start() - origin, NANOS_IN_MICROS_DIGITS));
        json.writeNumberField("dur", BigDecimal.valueOf(span.end() - span.start(), NANOS_IN_MICROS_DIGITS));
        json.writeObjectFieldStart("args");
        json.writeStringField("on", span.on());
        if (span.number() >= 0) {
            json.writeNumberField("number", span.number());
        }
        json.writeNumberField("bytes", span.bytes());
        if (span.awaited() >= 0) {
            json.writeNumberField("awaited", span.awaited());
        }
        if (span.outcome() != Span.Outcome.DONE) {
            json.writeStringField("outcome", span.outcome().name().toLowerCase(Locale.ROOT));
        }
        end(json);
    }

    private static void begin(JsonGenerator json, String phase, String name, int rank, int row) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", rank);
        json.writeNumberField("tid", row);
    }

    private static void end(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeEndObject();
    }
}
