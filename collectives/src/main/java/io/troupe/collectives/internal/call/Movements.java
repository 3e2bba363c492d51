package io.troupe.collectives.internal.call;

import static io.troupe.collectives.internal.call.Checks.blocks;
import static io.troupe.collectives.internal.call.Checks.fills;
import static io.troupe.collectives.internal.call.Checks.share;
import static io.troupe.collectives.internal.call.Checks.source;
import static io.troupe.collectives.internal.call.Checks.target;

import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.rank.Contexts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the collectives that only move data. A null side means that the call is in place. */
public final class Movements {
    private static final Side NOTHING = new Side(Region.EMPTY, Sizes.NONE);
    private static final Arguments BARRIER = barrier(Kind.BARRIER, 0);

    private final Place place;
    private final int rank;
    private final int size;
    private final boolean hasTopology;

    /** One of a call's two spaces, and its blocks if it has one for each peer. */
    private record Side(Region region, Sizes sizes) {
        static Side whole(View view) {
            return new Side(Region.of(view), Sizes.NONE);
        }

        static Side split(View view, int count) {
            return new Side(Region.of(view), Sizes.uniform(count, share(view, count)));
        }

        static Side of(View[] blocks) {
            Region region = Region.ofBlocks(blocks);
            return new Side(region, region.sizes());
        }
    }

    public Movements(Place place, boolean hasTopology) {
        this.place = place;
        this.rank = place.rank();
        this.size = place.size();
        this.hasTopology = hasTopology;
    }

    private static Arguments call(
            Kind kind, int root, long bytes, Element element, Side from, Side to, boolean inPlace) {
        return call(kind, root, bytes, kind == Kind.ALLGATHERV ? hash(to.sizes) : 0, element, from, to, inPlace);
    }

    private static Arguments call(
            Kind kind, int root, long bytes, long detail, Element element, Side from, Side to, boolean inPlace) {
        long agreedBytes = kind == Kind.ALLGATHERV ? to.sizes.total() : kind.isPairwise() ? 0 : bytes;
        Shape shape = new Shape(kind.collective(), root, bytes, from.sizes, to.sizes, 1, true, inPlace);
        return new Arguments(
                kind,
                Signatures.of(kind, root, null, element, agreedBytes, detail),
                shape,
                from.region,
                to.region,
                element,
                null,
                false);
    }

    static long hash(Sizes sizes) {
        long hash = 0;
        for (int block = 0; block < sizes.count(); block++) {
            hash = Contexts.derive(hash, sizes.bytes(block));
        }
        return hash;
    }

    /** A barrier under any name, at which ranks must also agree on {@code detail}. */
    public static Arguments barrier(Kind kind, long detail) {
        return call(kind, 0, 0, detail, Element.PACKED, NOTHING, NOTHING, false);
    }

    public static Arguments barrier() {
        return BARRIER;
    }

    /** What the ranks of a call with several phases must agree on. */
    public Arguments phased(Kind kind, int root, Element element) {
        Checks.rank("root", root, size);
        // A signature of no bytes would match any element.
        return call(kind, root, element == Element.PACKED ? 0 : element.size(), element, NOTHING, NOTHING, false);
    }

    public int rank() {
        return rank;
    }

    public Arguments bcast(Data data, int root) {
        Checks.rank("root", root, size);
        View view = rank == root ? source(data) : target(data);
        return call(Kind.BCAST, root, view.bytes(), view.element(), NOTHING, Side.whole(view), false);
    }

    public Arguments gather(@Nullable Data send, Data receive, int root) {
        Checks.rank("root", root, size);
        if (rank == root) {
            return collect(Kind.GATHER, root, send, receive);
        }
        View own = source(send == null ? receive : send);
        return call(Kind.GATHER, root, own.bytes(), own.element(), Side.whole(own), NOTHING, false);
    }

    public Arguments allgather(Kind kind, @Nullable Data send, Data receive) {
        return collect(kind, 0, send, receive);
    }

    private Arguments collect(Kind kind, int root, @Nullable Data send, Data receive) {
        View all = target(receive);
        if (send != null) {
            fills(source(send), size, all);
        }
        Side to = Side.split(all, size);
        return call(kind, root, to.sizes.bytes(0), all.element(), whole(send), to, send == null);
    }

    private static Side whole(@Nullable Data data) {
        return data == null ? NOTHING : Side.whole(source(data));
    }

    public Arguments gatherv(@Nullable Data send, List<Data> receive, int root) {
        Checks.rank("root", root, size);
        if (rank == root) {
            return collectBlocks(Kind.GATHERV, root, send, blocks("receive", receive, size, true));
        }
        View own = source(ownData(send));
        return call(Kind.GATHERV, root, own.bytes(), own.element(), Side.whole(own), NOTHING, false);
    }

    private static Data ownData(@Nullable Data data) {
        if (data == null) {
            throw new IllegalArgumentException("only the root may use the in-place form");
        }
        return data;
    }

    public Arguments allgatherv(@Nullable Data send, List<Data> receive) {
        return collectBlocks(Kind.ALLGATHERV, 0, send, blocks("receive", receive, size, true));
    }

    private Arguments collectBlocks(Kind kind, int root, @Nullable Data send, View[] blocks) {
        if (send != null) {
            fills(source(send), 1, blocks[rank]);
        }
        return call(kind, root, blocks[rank].bytes(), elementOf(blocks), whole(send), Side.of(blocks), send == null);
    }

    private static Element elementOf(View[] blocks) {
        Element element = null;
        for (View block : blocks) {
            if (block.bytes() > 0) {
                element = element == null || element == block.element() ? block.element() : Element.MIXED;
            }
        }
        return element == null ? Element.PACKED : element;
    }

    public Arguments scatter(Data send, @Nullable Data receive, int root) {
        Checks.rank("root", root, size);
        if (rank != root) {
            View own = target(receive == null ? send : receive);
            return call(Kind.SCATTER, root, own.bytes(), own.element(), NOTHING, Side.whole(own), false);
        }
        View all = source(send);
        if (receive != null) {
            fills(target(receive), size, all);
        }
        Side from = Side.split(all, size);
        return call(Kind.SCATTER, root, from.sizes.bytes(0), all.element(), from, whole(receive), receive == null);
    }

    public Arguments scatterv(List<Data> send, @Nullable Data receive, int root) {
        Checks.rank("root", root, size);
        if (rank != root) {
            View own = target(ownData(receive));
            return call(Kind.SCATTERV, root, own.bytes(), own.element(), NOTHING, Side.whole(own), false);
        }
        View[] blocks = blocks("send", send, size, false);
        if (receive != null) {
            fills(blocks[rank], 1, target(receive));
        }
        long own = blocks[rank].bytes();
        return call(Kind.SCATTERV, root, own, elementOf(blocks), Side.of(blocks), whole(receive), receive == null);
    }

    public Arguments alltoall(@Nullable Data send, Data receive) {
        View all = target(receive);
        Side to = Side.split(all, size);
        Side from = new Side(Region.EMPTY, to.sizes);
        if (send != null) {
            fills(source(send), 1, all);
            from = new Side(Region.of(source(send)), to.sizes);
        }
        return call(Kind.ALLTOALL, 0, to.sizes.bytes(0), all.element(), from, to, send == null);
    }

    public Arguments alltoallv(@Nullable List<Data> send, List<Data> receive) {
        View[] targets = blocks("receive", receive, size, true);
        Side to = Side.of(targets);
        Side from = new Side(Region.EMPTY, to.sizes);
        if (send != null) {
            View[] sources = blocks("send", send, size, false);
            fills(sources[rank], 1, targets[rank]);
            for (int peer = 0; peer < size; peer++) {
                Checks.apart(sources[peer], targets[peer]);
            }
            from = Side.of(sources);
        }
        return call(Kind.ALLTOALLV, 0, targets[rank].bytes(), Element.PACKED, from, to, send == null);
    }

    public Arguments neighborAllgather(Data send, Data receive) {
        Checks.apart(source(send), target(receive));
        return neighborAllgather(source(send), Side.split(target(receive), sources()));
    }

    public Arguments neighborAllgatherv(Data send, List<Data> receive) {
        return neighborAllgather(source(send), Side.of(blocks("receive", receive, sources(), true)));
    }

    private static Arguments neighborAllgather(View own, Side to) {
        return call(Kind.NEIGHBOR_ALLGATHER, 0, own.bytes(), Element.PACKED, Side.whole(own), to, false);
    }

    public Arguments neighborAlltoall(Data send, Data receive) {
        Checks.apart(source(send), target(receive));
        Side to = Side.split(target(receive), sources());
        return neighborAlltoall(Side.split(source(send), place.destinations().size()), to);
    }

    public Arguments neighborAlltoallv(List<Data> send, List<Data> receive) {
        Side to = Side.of(blocks("receive", receive, sources(), true));
        return neighborAlltoall(
                Side.of(blocks("send", send, place.destinations().size(), false)), to);
    }

    private static Arguments neighborAlltoall(Side from, Side to) {
        return call(Kind.NEIGHBOR_ALLTOALL, 0, 0, Element.PACKED, from, to, false);
    }

    private int sources() {
        if (!hasTopology) {
            throw new IllegalStateException("a neighbour collective needs a communicator from cartesian() or graph()");
        }
        return place.sources().size();
    }
}
