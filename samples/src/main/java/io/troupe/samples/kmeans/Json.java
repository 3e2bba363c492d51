package io.troupe.samples.kmeans;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The service's JSON. */
final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Json() {}

    static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(byte[] bytes, Class<T> type) {
        try {
            return MAPPER.readValue(bytes, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A client's request, with defaults for what it leaves out. Throws {@link IllegalArgumentException} if it is bad. */
    static RunSpec readSpec(byte[] body) throws IOException {
        try {
            JsonNode given = MAPPER.readTree(body);
            if (!given.isObject() && !given.isMissingNode()) {
                throw new IllegalArgumentException("the body must be a JSON object");
            }
            ObjectNode spec = MAPPER.valueToTree(RunSpec.DEFAULT);
            for (Map.Entry<String, JsonNode> field : given.properties()) {
                if (!spec.has(field.getKey())) {
                    throw new IllegalArgumentException("there is no field " + field.getKey() + "; the defaults are "
                            + MAPPER.valueToTree(RunSpec.DEFAULT));
                }
                if (!field.getValue().isIntegralNumber()) {
                    throw new IllegalArgumentException(
                            field.getKey() + " is " + field.getValue() + " but must be a whole number");
                }
                spec.set(field.getKey(), field.getValue());
            }
            return MAPPER.treeToValue(spec, RunSpec.class);
        } catch (JsonProcessingException e) {
            throw e.getCause() instanceof IllegalArgumentException outOfRange
                    ? outOfRange
                    : new IllegalArgumentException("bad JSON: " + e.getOriginalMessage(), e);
        }
    }
}
