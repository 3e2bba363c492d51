package io.troupe.samples.conformance;

import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first wrong result that one rank sees in a case. A wrong result does not throw, so that the rank goes on to
 * make the calls that its peers are waiting in.
 */
final class Findings {
    private @Nullable String first;

    void expect(String what, long expected, long actual) {
        if (actual != expected && first == null) {
            first = what + " is " + actual + ", not " + expected;
        }
    }

    void expectCrc(String what, long expected, byte[] actual) {
        expect("the CRC of " + what, expected, crc(actual));
    }

    static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    Optional<String> first() {
        return Optional.ofNullable(first);
    }
}
