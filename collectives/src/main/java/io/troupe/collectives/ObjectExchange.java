package io.troupe.collectives;

import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.collectives.internal.objects.Origin;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One collective of objects, as steps of byte collectives: encode and announce the sizes, make room, move the bytes,
 * decode.
 *
 * <p>Whatever can throw on one rank alone comes just before a collective that no rank can finish without all the others.
 * If it throws, the rank refuses that collective, so every rank leaves the exchange at the same step.
 */
final class ObjectExchange {
    private static final byte[] NOTHING = {};

    enum Kind {
        BCAST,
        GATHER,
        ALLGATHER,
        SCATTER,
        ALLTOALL,
        REDUCE,
        ALLREDUCE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a rank announces: the kind of call, its root, and a size. */
    private static final int HEADER_LONGS = 3;

    private final Communicator ranks;
    private final ObjectCodec codec;
    private final Kind kind;
    private final int root;
    private final List<byte[]> incoming = new ArrayList<>();

    ObjectExchange(Communicator ranks, ObjectCodec codec, Kind kind, int root) {
        this.ranks = ranks;
        this.codec = codec;
        this.kind = kind;
        this.root = root;
    }

    /** The root makes an object, which goes to every other rank. Returns it on the root. */
    @Nullable
    Object fromRoot(Supplier<@Nullable Object> maker) {
        AtomicReference<@Nullable Object> made = new AtomicReference<>();
        byte[] own = announce(
                () -> isRoot() ? codec.encode(made.updateAndGet(none -> maker.get())) : NOTHING,
                from -> from == root && !isRoot());
        communicate(() -> ranks.bcast(isRoot() ? own : incoming.get(root), root));
        return made.get();
    }

    /** Every rank's object goes to the root. */
    void toRoot(@Nullable Object value, Runnable checks) {
        byte[] own = announce(
                () -> {
                    checks.run();
                    return codec.encode(value);
                },
                from -> isRoot());
        communicate(() -> ranks.gatherv(Data.of(own), blocks(incoming), root));
    }

    /** Every rank's object goes to every rank. */
    void toAll(@Nullable Object value) {
        byte[] own = announce(() -> codec.encode(value), from -> true);
        communicate(() -> ranks.allgatherv(Data.of(own), blocks(incoming)));
    }

    /** The root's object i goes to rank i. */
    void dealFromRoot(@Nullable List<?> values) {
        List<byte[]> own =
                announceEach(() -> isRoot() ? encodeEach(values) : Collections.nCopies(ranks.size(), NOTHING));
        communicate(() -> ranks.scatterv(blocks(own), Data.of(incoming.get(root)), root));
    }

    /** Every rank's object i goes to rank i. */
    void dealFromAll(List<?> values) {
        List<byte[]> own = announceEach(() -> encodeEach(values));
        communicate(() -> ranks.alltoallv(blocks(own), blocks(incoming)));
    }

    /** Decodes what came from a rank, and lets go of the bytes. */
    @Nullable
    Object take(int from) {
        return codec.decode(incoming.set(from, NOTHING), origin(from));
    }

    /** Runs a local step, and returns only if it has succeeded on every rank. */
    <T extends @Nullable Object> T together(Supplier<T> step) {
        T result = orRefuse(step);
        communicate(() -> ranks.barrier());
        return result;
    }

    boolean isRoot() {
        return ranks.rank() == root;
    }

    private byte[] announce(Supplier<byte[]> encoding, IntPredicate receivesFrom) {
        byte[] own = prepare(encoding);
        long[] headers = new long[HEADER_LONGS * ranks.size()];
        communicate(() -> ranks.allgather(Data.of(headers(List.of(own))), Data.of(headers)));
        makeRoom(headers, receivesFrom);
        return own;
    }

    private List<byte[]> announceEach(Supplier<List<byte[]>> encoding) {
        List<byte[]> own = prepare(encoding);
        long[] headers = headers(own);
        communicate(() -> ranks.alltoall(Data.of(headers)));
        makeRoom(headers, from -> true);
        return own;
    }

    private <T> T prepare(Supplier<T> encoding) {
        return orRefuse(() -> {
            if (root < 0 || root >= ranks.size()) {
                throw new IllegalArgumentException("root " + root + " is not from 0 to " + (ranks.size() - 1));
            }
            return encoding.get();
        });
    }

    @SuppressWarnings("EnumOrdinal") // All ranks run one version of the protocol.
    private long[] headers(List<byte[]> objects) {
        return objects.stream()
                .flatMapToLong(bytes -> LongStream.of(kind.ordinal(), root, bytes.length))
                .toArray();
    }

    private void makeRoom(long[] headers, IntPredicate receivesFrom) {
        requireSameCall(headers);
        IntFunction<byte[]> room = from ->
                receivesFrom.test(from) ? codec.allocate(headers[from * HEADER_LONGS + 2], origin(from)) : NOTHING;
        incoming.clear();
        incoming.addAll(
                together(() -> IntStream.range(0, ranks.size()).mapToObj(room).toList()));
    }

    /** Every rank has every header, so if one throws here they all do. */
    private void requireSameCall(long[] headers) {
        List<Kind> kinds = List.of(Kind.values());
        for (int from = 0; from < ranks.size(); from++) {
            long theirKind = headers[from * HEADER_LONGS];
            long theirRoot = headers[from * HEADER_LONGS + 1];
            if (theirKind != kinds.indexOf(kind) || theirRoot != root) {
                String theirs = theirKind >= 0 && theirKind < kinds.size()
                        ? kinds.get((int) theirKind).label() + " (root " + theirRoot + ")"
                        : "a collective of longs";
                throw new TroupeException(
                        Reason.MISMATCH,
                        from,
                        kind.label() + " (root " + root + ") of objects on " + ranks + " met " + theirs + " on rank "
                                + from,
                        null);
            }
        }
    }

    private List<byte[]> encodeEach(@Nullable List<?> values) {
        if (values == null || values.size() != ranks.size()) {
            throw new IllegalArgumentException(kind.label() + " needs one object for each of " + ranks.size()
                    + " ranks, but got " + (values == null ? "null" : values.size()));
        }
        return values.stream().map(codec::encode).toList();
    }

    private <T extends @Nullable Object> T orRefuse(Supplier<T> step) {
        try {
            return step.get();
        } catch (Throwable thrown) {
            boolean explained = thrown instanceof TroupeException || thrown instanceof IllegalArgumentException;
            ranks.refuse(explained ? String.valueOf(thrown.getMessage()) : thrown.toString());
            throw thrown;
        }
    }

    /** A failure names the call that the program made, and not only the collective of bytes. */
    private void communicate(Runnable collective) {
        try {
            collective.run();
        } catch (TroupeException e) {
            throw new TroupeException(
                    e.reason(),
                    e.peer().orElse(-1),
                    "objects()." + kind.label() + ": its " + e.getMessage(),
                    e.getCause());
        }
    }

    private Origin origin(int from) {
        return new Origin(kind.label(), ranks, from);
    }

    private static List<Data> blocks(List<byte[]> objects) {
        return objects.stream().map(Data::of).toList();
    }
}
