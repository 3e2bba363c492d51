package io.troupe.samples.conformance;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A JSON value that knows where it is in its case. Reading it as something that it is not throws an {@link
 * IllegalArgumentException} that names the place, the value and what was wanted.
 */
final class Field {
    private static final int MAX_QUOTED_CHARS = 60;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final JsonNode node;
    private final String path;

    private Field(JsonNode node, String path) {
        this.node = node;
        this.path = path;
    }

    /** The value on a line, which is missing if the line is blank. */
    static Field parse(byte[] line) {
        try (JsonParser parser = JSON.createParser(line)) {
            JsonNode value = parser.nextToken() == null ? MissingNode.getInstance() : JSON.readTree(parser);
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("the line has more than one JSON value");
            }
            return new Field(value, "");
        } catch (IOException e) {
            String why = e instanceof JacksonException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("the line is not one JSON object: " + why, e);
        }
    }

    boolean isMissing() {
        return node.isMissingNode();
    }

    /** Neither missing nor null. */
    boolean isPresent() {
        return !isMissing() && !node.isNull();
    }

    boolean isText() {
        return node.isTextual();
    }

    /** A member of this object, which may be missing. */
    Field get(String name) {
        require(node.isObject(), "an object");
        return new Field(node.path(name), path.isEmpty() ? name : path + "." + name);
    }

    List<Field> list() {
        require(node.isArray(), "a list");
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Field(node.get(i), path + "[" + i + "]"))
                .toList();
    }

    List<Field> list(int length) {
        require(node.isArray() && node.size() == length, "a list of " + length);
        return list();
    }

    String text() {
        require(node.isTextual(), "a string");
        return node.textValue();
    }

    boolean flag() {
        require(node.isBoolean(), "true or false");
        return node.booleanValue();
    }

    long number() {
        require(node.canConvertToExactIntegral() && node.canConvertToLong(), "a whole number of at most 64 bits");
        return node.longValue();
    }

    int number(int least, int most) {
        long value = number();
        require(value >= least && value <= most, "from " + least + " to " + most);
        return (int) value;
    }

    /** A list of whole numbers. */
    long[] numbers() {
        return list().stream().mapToLong(Field::number).toArray();
    }

    /** A list of positive ints. */
    int[] lengths() {
        return list().stream().mapToInt(f -> f.number(1, Integer.MAX_VALUE)).toArray();
    }

    /** The constant whose name, in lower case, is this string. */
    <E extends Enum<E>> E choice(Class<E> choices) {
        E[] all = choices.getEnumConstants();
        return Arrays.stream(all)
                .filter(each -> each.name().toLowerCase(Locale.ROOT).equals(node.textValue()))
                .findFirst()
                .orElseThrow(() -> isNot("one of " + Arrays.toString(all).toLowerCase(Locale.ROOT)));
    }

    private void require(boolean holds, String wanted) {
        if (!holds) {
            throw isNot(wanted);
        }
    }

    IllegalArgumentException isNot(String wanted) {
        String place = path.isEmpty() ? "the line" : path;
        if (isMissing()) {
            return new IllegalArgumentException(place + " is missing; it must be " + wanted);
        }
        String json = node.toString();
        String quoted = json.length() > MAX_QUOTED_CHARS ? json.substring(0, MAX_QUOTED_CHARS) + "..." : json;
        return new IllegalArgumentException(place + " must be " + wanted + ", not " + quoted);
    }
}
