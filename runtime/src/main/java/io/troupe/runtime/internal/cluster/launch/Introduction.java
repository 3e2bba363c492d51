package io.troupe.runtime.internal.cluster.launch;

import io.troupe.runtime.internal.protocol.NodeId;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a rank tells the others through the exchange. None of it is secret.
 *
 * @param fingerprint of its node's certificate
 * @param call random, so that a string of an earlier call is not taken for this one's
 */
record Introduction(int rank, int size, NodeId node, String fingerprint, long call) {
    static final int LONGEST = 400;

    private static final int LONGEST_SHOWN = 40;
    private static final Pattern FORMAT = Pattern.compile(
            "troupe1_(\\d{1,7})_(\\d{1,7})_([\\p{Alnum}.:\\[\\]-]+)_(\\d{1,5})_(\\p{XDigit}{1,16})_(\\p{XDigit}{64})_(\\p{XDigit}{16})");

    String text() {
        return String.join(
                "_",
                "troupe1",
                Integer.toString(rank),
                Integer.toString(size),
                node.host(),
                Integer.toString(node.port()),
                Long.toHexString(node.uid()),
                fingerprint,
                HexFormat.of().toHexDigits(call));
    }

    /**
     * All ranks' introductions, in rank order.
     *
     * @throws IllegalArgumentException unless the strings are one from each rank, with this one among them
     */
    List<Introduction> among(@Nullable List<? extends @Nullable String> strings) {
        if (strings == null || strings.size() != size) {
            throw new IllegalArgumentException(
                    "the exchange gave " + (strings == null ? "null" : strings.size() + " strings")
                            + ", and must give one from each of the " + size + " ranks");
        }
        Map<Integer, Introduction> ranks = new TreeMap<>();
        Set<NodeId> nodes = new HashSet<>();
        for (String string : strings) {
            Introduction other = parse(string);
            if (other.size != size) {
                throw new IllegalArgumentException(
                        "the ranks disagree on the size: " + size + " here, " + other.size + " on rank " + other.rank);
            }
            Introduction earlier = ranks.put(other.rank, other);
            if (earlier != null) {
                throw new IllegalArgumentException("the exchange gave two strings for rank " + other.rank + ", from "
                        + earlier.node + " and " + other.node);
            }
            if (!nodes.add(other.node)) {
                throw stale("two strings from " + other.node);
            }
        }
        if (!equals(ranks.get(rank))) {
            throw stale("another string for this rank than the one that it was given");
        }
        return List.copyOf(ranks.values());
    }

    private static IllegalArgumentException stale(String what) {
        return new IllegalArgumentException(
                "the exchange gave " + what + "; it must keep no string of an earlier call");
    }

    /** A file or a database's column may have added blanks or a byte order mark. */
    static Introduction parse(@Nullable String string) {
        if (string == null) {
            throw new IllegalArgumentException("the exchange gave null in place of a rank's string");
        }
        String text = string.replace(NodeSettings.BYTE_ORDER_MARK, "").strip();
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException("the exchange gave a string of " + text.length()
                    + " characters, and Troupe's have at most " + LONGEST);
        }
        Matcher fields = FORMAT.matcher(text);
        if (fields.matches()) {
            int rank = Integer.parseInt(fields.group(1));
            int size = Integer.parseInt(fields.group(2));
            NodeId node = new NodeId(
                    fields.group(3), Integer.parseInt(fields.group(4)), HexFormat.fromHexDigitsToLong(fields.group(5)));
            if (rank < size && Seed.parse(node.toString()).isPresent()) {
                return new Introduction(
                        rank, size, node, fields.group(6), HexFormat.fromHexDigitsToLong(fields.group(7)));
            }
        }
        String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
        throw new IllegalArgumentException("the exchange gave \"" + shown.replaceAll("\\P{Print}", "?")
                + "\", which is not a whole string from this version of Troupe");
    }
}
