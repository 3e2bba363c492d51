package io.troupe.samples.conformance;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of a vector file, read and checked. */
record Vector(String id, int ranks, Case calls) {
    private static final int MAX_RANKS = 1 << 16;
    private static final Pattern ID = Pattern.compile("([a-z]{1,20})-[\\w.-]{1,60}");

    /** @throws IllegalArgumentException if it is malformed */
    static Vector read(Field line) {
        Field id = line.get("id");
        Matcher parts = ID.matcher(id.text());
        if (!parts.matches()) {
            throw id.isNot("SUITE-NAME, such as collectives-12");
        }
        int ranks = line.get("ranks").number(1, MAX_RANKS);
        Case calls =
                switch (parts.group(1)) {
                    case "datatypes" -> new DatatypeCase(line);
                    case "collectives" -> new CollectiveCase(line, ranks);
                    case "files" -> new FileCase(line, ranks);
                    case "rma" -> new WindowCase(line, ranks);
                    default -> throw id.isNot("the id of a case in a known suite");
                };
        return new Vector(id.text(), ranks, calls);
    }
}
