package io.troupe.samples.wordcount;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.text.Normalizer;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Finds the words in a range of a file's bytes. A word is a run of letters and digits in any script, with their accents
 * and inner apostrophes. It is reported in lower case and composed form.
 *
 * <p>Both ends of a range move forward to just after the next separator, where no word is under way. So ranges that tile a
 * file find each word exactly once, wherever they cut.
 */
final class Words {
    static final int MAX_WORD_CHARS = 10_000;

    private static final int ZERO_WIDTH_SPACE = 0x200B;

    private enum Role {
        LETTER,
        ACCENT,
        APOSTROPHE,
        /** Byte order marks, soft hyphens and direction marks. */
        INVISIBLE,
        SEPARATOR
    }

    private final Consumer<String> found;
    private final StringBuilder word = new StringBuilder();
    private boolean afterApostrophe;

    private Words(Consumer<String> found) {
        this.found = found;
    }

    static void scan(SeekableByteChannel file, long from, long to, Consumer<String> found) throws IOException {
        CodePoints text = new CodePoints(file, from);
        if (from == 0 || skipSeparatorBefore(to, text)) {
            new Words(found).readThroughSeparatorFrom(to, text);
        }
    }

    private static boolean skipSeparatorBefore(long limit, CodePoints text) throws IOException {
        while (text.offset() < limit) {
            if (role(text.next()) == Role.SEPARATOR) {
                return true;
            }
        }
        return false;
    }

    private void readThroughSeparatorFrom(long limit, CodePoints text) throws IOException {
        while (true) {
            long offset = text.offset();
            int codePoint = text.next();
            Role role = role(codePoint);
            accept(codePoint, role);
            if (word.length() > MAX_WORD_CHARS) {
                throw new BadText(offset, "makes a word longer than the limit of " + MAX_WORD_CHARS + " characters");
            }
            if (codePoint == CodePoints.END || (role == Role.SEPARATOR && offset >= limit)) {
                return;
            }
        }
    }

    private void accept(int codePoint, Role role) {
        boolean inWord = !word.isEmpty() && !afterApostrophe;
        if (role == Role.LETTER || (role == Role.ACCENT && inWord)) {
            word.append(afterApostrophe ? "'" : "").appendCodePoint(codePoint);
            afterApostrophe = false;
        } else if (role == Role.APOSTROPHE && inWord) {
            afterApostrophe = true;
        } else if (role != Role.INVISIBLE && !word.isEmpty()) {
            found.accept(Normalizer.normalize(word.toString().toLowerCase(Locale.ROOT), Normalizer.Form.NFC));
            word.setLength(0);
            afterApostrophe = false;
        }
    }

    private static Role role(int codePoint) {
        if (codePoint == CodePoints.END || codePoint == ZERO_WIDTH_SPACE) {
            return Role.SEPARATOR;
        }
        if (Character.isLetterOrDigit(codePoint)) {
            return Role.LETTER;
        }
        if (codePoint == '\'' || codePoint == '’') {
            return Role.APOSTROPHE;
        }
        return switch (Character.getType(codePoint)) {
            case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK -> Role.ACCENT;
            case Character.FORMAT -> Role.INVISIBLE;
            default -> Role.SEPARATOR;
        };
    }
}
