package io.troupe.collectives.internal.exchange;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.BinomialTree.Subtree;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.engine.Phase;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.collectives.internal.objects.ObjectSource;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Merges the objects of one reduction, always with the lower ranks' on the left. All operands are decoded copies. */
final class ObjectReduction<T extends @Nullable Object> {
    private final Channel channel;
    private final Movements movements;
    private final ObjectCodec codec;
    private final Kind kind;
    private final BinaryOperator<T> merge;

    ObjectReduction(Channel channel, Movements movements, ObjectCodec codec, Kind kind, BinaryOperator<T> merge) {
        this.channel = channel;
        this.movements = movements;
        this.codec = codec;
        this.kind = kind;
        this.merge = merge;
    }

    /** Merges all ranks' objects here, from left to right. */
    T fold(IntFunction<T> objectOf) {
        T merged = objectOf.apply(0);
        for (int from = 1; from < channel.size(); from++) {
            merged = merge(merged, objectOf.apply(from), from);
        }
        return merged;
    }

    /**
     * Merges up a binomial tree, so that a rank holds two operands at a time and merges at most ceil(log2 p) times.
     *
     * @param everywhere whether the root then broadcasts the result; if not, the other ranks' is null
     */
    Phase<T> overTree(byte[] own, int root, boolean everywhere, Function<T, Phase<T>> conclude) {
        BinomialTree tree = BinomialTree.of(channel.rank(), channel.size(), root);
        Supplier<Phase<T>> afterSending =
                () -> everywhere ? receive(root, bcastFrom(root), conclude) : conclude.apply(ObjectCodec.cast(null));
        if (tree.parent() >= 0 && tree.children().isEmpty()) {
            return send(own, message(channel.rank(), tree.parent()), afterSending);
        }
        return absorb(decode(own, channel.rank()), tree.children(), merged -> {
            if (tree.parent() >= 0) {
                return send(codec.encode(merged), message(channel.rank(), tree.parent()), afterSending);
            }
            Supplier<Phase<T>> end = () -> conclude.apply(merged);
            return everywhere ? send(codec.encode(merged), bcastFrom(root), end) : end.get();
        });
    }

    private Phase<T> absorb(T merged, List<Subtree> children, Function<T, Phase<T>> next) {
        if (children.isEmpty()) {
            return next.apply(merged);
        }
        int child = children.get(0).head();
        return receive(child, message(child, channel.rank()), theirs -> {
            T both = child < channel.rank() ? merge(theirs, merged, child) : merge(merged, theirs, child);
            return absorb(both, children.subList(1, children.size()), next);
        });
    }

    /** A way for data of a known size to go from one rank to one or all others. */
    private interface Carrier<T extends @Nullable Object> {
        Phase<T> move(Data data, Supplier<Phase<T>> next);
    }

    private Carrier<T> message(int from, int to) {
        return (data, next) -> Phase.message(movements, from, to, data, next);
    }

    private Carrier<T> bcastFrom(int root) {
        return (data, next) -> Phase.run(movements.bcast(data, root), next);
    }

    private Phase<T> send(byte[] object, Carrier<T> carrier, Supplier<Phase<T>> next) {
        return carrier.move(Data.of(new long[] {object.length}), () -> carrier.move(Data.of(object), next));
    }

    private Phase<T> receive(int from, Carrier<T> carrier, Function<T, Phase<T>> next) {
        long[] size = new long[1];
        return carrier.move(Data.of(size), () -> {
            byte[] object = codec.allocate(size[0], new ObjectSource(kind, channel, from));
            return carrier.move(Data.of(object), () -> next.apply(decode(object, from)));
        });
    }

    private T decode(byte[] object, int from) {
        return ObjectCodec.cast(codec.decode(object, new ObjectSource(kind, channel, from)));
    }

    private T merge(T left, T right, int from) {
        try {
            return merge.apply(left, right);
        } catch (Throwable thrown) {
            throw new TroupeException(
                    Reason.OP_FAILED,
                    -1,
                    "merging rank " + from + "'s object on " + channel + " threw " + thrown,
                    thrown);
        }
    }
}
