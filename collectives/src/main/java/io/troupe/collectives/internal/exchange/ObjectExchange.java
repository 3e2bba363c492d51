package io.troupe.collectives.internal.exchange;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.call.Reductions;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.Phase;
import io.troupe.collectives.internal.engine.PhasedCollective.Plan;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.collectives.internal.objects.ObjectSource;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.runtime.internal.rank.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The phases of one collective of objects. It starts with a {@link SlotTable} that every rank hears from every other, so
 * an object that one rank cannot send fails the call on all. That ends the call if the objects are small, and all ranks
 * allow the same classes. Otherwise the bytes follow, and a barrier lets a rank that cannot decode them fail it on all.
 */
public final class ObjectExchange {
    private static final byte[] NOTHING = {};

    private final Channel channel;
    private final Movements movements;
    private final Reductions reductions;
    private final ObjectCodec codec;
    private final Kind kind;
    private final int root;
    private final Arguments identity;
    private final SlotTable table;

    /** By slot, once room has been made for it. */
    private final byte[][] incoming;

    public ObjectExchange(CommunicatorHandle communicator, ObjectCodec codec, Kind kind, int root) {
        this.channel = communicator.channel();
        this.movements = communicator.movements();
        this.reductions = communicator.reductions();
        this.codec = codec;
        this.kind = kind;
        this.root = root;
        this.identity = movements.phased(kind, root, Element.PACKED);
        this.incoming = new byte[kind == Kind.BCAST_OBJECT ? 1 : channel.size()][];
        this.table = new SlotTable(incoming.length, codec.fingerprint());
    }

    public <T extends @Nullable Object> Plan<T> bcast(@Nullable T value) {
        Data own = isRoot() ? encode(value) : Data.EMPTY;
        table.put(0, List.of(own));
        return plan(
                spreadFromRoot(),
                () -> movements.bcast(isRoot() ? own : room(0, root), root),
                () -> ObjectCodec.cast(isRoot() ? value : take(0, root)));
    }

    public <T extends @Nullable Object> Plan<T> scatter(@Nullable List<? extends T> values) {
        List<Data> own = isRoot() ? encodeEach(values) : List.of();
        table.put(0, own);
        return plan(
                spreadFromRoot(),
                () -> movements.scatterv(own, room(channel.rank(), root), root),
                () -> take(channel.rank(), root));
    }

    public <T extends @Nullable Object> Plan<List<T>> gather(T value) {
        Data own = encode(value);
        return plan(
                showToAll(own),
                () -> movements.gatherv(own, isRoot() ? rooms() : List.of(), root),
                () -> isRoot() ? takeAll() : new ArrayList<>());
    }

    public <T extends @Nullable Object> Plan<List<T>> allgather(T value) {
        Data own = encode(value);
        return plan(showToAll(own), () -> movements.allgatherv(own, rooms()), this::takeAll);
    }

    public <T extends @Nullable Object> Plan<List<T>> alltoall(List<? extends T> values) {
        List<Data> own = encodeEach(values);
        table.put(0, own);
        return plan(movements.alltoall(null, table.data()), () -> movements.alltoallv(own, rooms()), this::takeAll);
    }

    /** A reduce or an allreduce. Each rank that needs the result merges small objects itself. Large ones go up a tree. */
    public <T extends @Nullable Object> Plan<T> reduce(T value, BinaryOperator<T> merge) {
        ObjectReduction<T> reduction =
                new ObjectReduction<>(channel, movements, codec, kind, Objects.requireNonNull(merge, "merge"));
        byte[] own = codec.encode(value);
        boolean everywhere = kind == Kind.ALLREDUCE_OBJECTS;
        return plan(showToAll(Data.of(own)), () -> {
            if (table.overflows()) {
                return reduction.overTree(own, root, everywhere, this::conclude);
            }
            return conclude(everywhere || isRoot() ? reduction.fold(from -> take(from, from)) : ObjectCodec.cast(null));
        });
    }

    private boolean isRoot() {
        return channel.rank() == root;
    }

    private Arguments spreadFromRoot() {
        return reductions.everywhere(Kind.ALLREDUCE, null, table.data(), Op.BOR);
    }

    private Arguments showToAll(Data own) {
        table.put(channel.rank(), List.of(own));
        return movements.allgather(Kind.ALLGATHER, null, table.data());
    }

    /** {@code large} moves the objects if the table could not. */
    private <T extends @Nullable Object> Plan<T> plan(
            Arguments ofTable, Supplier<Arguments> large, Supplier<T> result) {
        Supplier<Phase<T>> decode = () -> conclude(result.get());
        return plan(ofTable, () -> table.overflows() ? Phase.run(large.get(), decode) : decode.get());
    }

    private <T extends @Nullable Object> Plan<T> plan(Arguments ofTable, Supplier<Phase<T>> rest) {
        return new Plan<>(identity, Phase.run(ofTable, this::endsWithTable, rest));
    }

    private boolean endsWithTable() {
        return !table.overflows() && table.fingerprintsAgree();
    }

    private <T extends @Nullable Object> Phase<T> conclude(T result) {
        return endsWithTable() ? new Phase.Result<>(result) : Phase.last(Movements.barrier(), result);
    }

    private Data encode(@Nullable Object value) {
        return Data.of(codec.encode(value));
    }

    private List<Data> encodeEach(@Nullable List<?> values) {
        if (values == null || values.size() != channel.size()) {
            throw new IllegalArgumentException(kind + " needs one object for each of " + channel.size()
                    + " ranks, but got " + (values == null ? "null" : values.size()));
        }
        List<Data> encoded = new ArrayList<>(values.size());
        values.forEach(value -> encoded.add(encode(value)));
        return encoded;
    }

    private Data room(int slot, int from) {
        incoming[slot] = codec.allocate(table.size(slot), new ObjectSource(kind, channel, from));
        return Data.of(incoming[slot]);
    }

    private List<Data> rooms() {
        return IntStream.range(0, channel.size())
                .mapToObj(from -> room(from, from))
                .toList();
    }

    /** Decodes what came from a rank, and lets go of the bytes. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // Only the program knows what was sent.
    private <T extends @Nullable Object> T take(int slot, int from) {
        if (incoming[slot] == null) {
            table.get(slot, room(slot, from));
        }
        byte[] bytes = incoming[slot];
        incoming[slot] = NOTHING;
        return ObjectCodec.cast(codec.decode(bytes, new ObjectSource(kind, channel, from)));
    }

    private <T extends @Nullable Object> List<T> takeAll() {
        List<T> values = new ArrayList<>(channel.size());
        for (int from = 0; from < channel.size(); from++) {
            values.add(take(from, from));
        }
        return values;
    }
}
