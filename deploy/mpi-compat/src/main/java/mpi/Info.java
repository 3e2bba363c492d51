package mpi;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hints, as pairs of strings in the order they were set. Troupe keeps them and acts on none. */
public final class Info implements Freeable, Cloneable {
    private volatile @Nullable Map<String, String> entries;

    public Info() throws MPIException {
        this(Map.of());
        Job.requireRunning();
    }

    Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : new LinkedHashMap<>(entries);
    }

    private <T> T get(Function<Map<String, String>, T> call) throws MPIException {
        return Errors.WORLD.get(() -> locked(call));
    }

    private synchronized <T> T locked(Function<Map<String, String>, T> call) {
        if (entries == null) {
            throw ErrorClass.INFO.because("the info is null");
        }
        return call.apply(entries);
    }

    /** A copy of its entries. */
    Map<String, String> entries() {
        return locked(LinkedHashMap::new);
    }

    /** The same, for the calls in which INFO_NULL means no hints. */
    Map<String, String> hints() {
        return isNull() ? Map.of() : entries();
    }

    synchronized void putAll(Map<String, String> more) {
        requireNonNull(entries).putAll(more);
    }

    private static String key(String key) {
        return checked(ErrorClass.INFO_KEY, "key", key, MPI.MAX_INFO_KEY);
    }

    private static String checked(ErrorClass error, String what, String text, int limit) {
        if (text.isEmpty() || text.length() >= limit) {
            throw error.because("a " + what + " has 1 to " + (limit - 1) + " characters, not " + text.length());
        }
        return text;
    }

    public void set(String key, String value) throws MPIException {
        get(map -> map.put(key(key), checked(ErrorClass.INFO_VALUE, "value", value, MPI.MAX_INFO_VAL)));
    }

    public @Nullable String get(String key) throws MPIException {
        return get(map -> map.get(key(key)));
    }

    public void delete(String key) throws MPIException {
        get(map -> Optional.ofNullable(map.remove(key(key)))
                .orElseThrow(() -> ErrorClass.INFO_NOKEY.because("there is no key \"" + key + "\"")));
    }

    public int size() throws MPIException {
        return get(Map::size);
    }

    public String getKey(int i) throws MPIException {
        return get(map -> {
            ErrorClass.ARG.requireNotNegative("index", i);
            return map.keySet().stream()
                    .skip(i)
                    .findFirst()
                    .orElseThrow(() -> ErrorClass.INFO_KEY.because("there is no key " + i + " among " + map.size()));
        });
    }

    @Override
    public Info clone() {
        return Cloning.by(this::dup);
    }

    public Info dup() throws MPIException {
        return get(Info::new);
    }

    @Override
    public void free() throws MPIException {
        get(map -> {
            if (this == MPI.INFO_ENV) {
                throw ErrorClass.INFO.because("INFO_ENV is predefined and cannot be freed");
            }
            entries = null;
            return map;
        });
    }

    public boolean isNull() {
        return entries == null;
    }
}
