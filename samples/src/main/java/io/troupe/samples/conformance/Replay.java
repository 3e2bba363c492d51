package io.troupe.samples.conformance;

import io.troupe.samples.conformance.Verdict.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Rank 0's work: reads the files, has each case played, names those that fail and keeps the score. */
final class Replay {
    private static final int MOST_MALFORMED_AT_START = 10;

    private final Stage stage;
    private final Consumer<String> out;
    private long passed;
    private long failed;
    private long skipped;
    private long wellFormed;

    Replay(Stage stage, Consumer<String> out) {
        this.stage = stage;
        this.out = out;
    }

    void file(Path path) {
        long before = cases();
        long wellFormedBefore = wellFormed;
        try (VectorFile file = VectorFile.open(path)) {
            while (line(file, path)) {
                if (wellFormed == wellFormedBefore && cases() - before == MOST_MALFORMED_AT_START) {
                    fail(path.toString(), "this is no vector file, which has one case, a JSON object, on each line");
                    return;
                }
            }
        } catch (IOException e) {
            fail(path.toString(), unreadable(e));
        }
        if (cases() == before) {
            fail(path.toString(), "the file has no cases");
        }
    }

    /** Deals with one line, and tells whether there may be more. */
    private boolean line(VectorFile file, Path path) {
        String place = path + ":" + (file.lineNumber() + 1);
        byte[] line;
        Vector vector;
        try {
            Optional<byte[]> next = file.nextLine();
            if (next.isEmpty()) {
                return false;
            }
            line = next.get();
            Field json = Field.parse(line);
            if (json.isMissing()) {
                return true;
            }
            vector = Vector.read(json);
        } catch (IllegalArgumentException e) {
            fail(place, "malformed: " + e.getMessage());
            return true;
        } catch (IOException e) {
            fail(place, unreadable(e));
            return false;
        }
        wellFormed++;
        play(place, vector, line);
        return true;
    }

    private static String unreadable(IOException e) {
        return "cannot read the file from here on: " + (e.getMessage() == null ? "it ends early" : e.getMessage());
    }

    private void play(String place, Vector vector, byte[] line) {
        if (vector.ranks() > stage.ranks()) {
            skipped++;
            return;
        }
        List<Verdict> failures = stage.lead(vector, line).stream()
                .filter(verdict -> verdict.outcome() != Outcome.PASSED)
                .sorted(Comparator.comparing(Verdict::outcome))
                .toList();
        if (failures.isEmpty()) {
            passed++;
            return;
        }
        Verdict first = failures.get(0);
        String others = failures.size() > 1 ? " (" + failures.size() + " ranks failed)" : "";
        fail(place, vector.id() + " on rank " + first.rank() + ": " + first.detail() + others);
    }

    private void fail(String place, String why) {
        failed++;
        // A message may quote the file, whose text must not start a line or steer a terminal.
        out.accept(("FAILED " + place + ": " + why).replaceAll("\\p{Cc}", " "));
    }

    long cases() {
        return passed + failed + skipped;
    }

    long failed() {
        return failed;
    }

    String score() {
        return passed + " passed, " + failed + " failed, " + skipped + " skipped";
    }
}
