package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Operations;
import io.troupe.datatypes.Data;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The collectives of an intracommunicator, each of which is the core's of the same name. */
final class IntraCollectives<R> implements Collectives<R> {
    private final Operations<R> calls;
    private final boolean blocking;
    private final Communicator core;
    private final int rank;
    private final int size;

    IntraCollectives(Form<R> form, Communicator core) {
        this.calls = form.calls();
        this.blocking = form instanceof BlockingForm;
        this.core = core;
        this.rank = core.rank();
        this.size = core.size();
    }

    private boolean isRoot(int root) {
        return rank == ErrorClass.ROOT.requireRank("root", root, size);
    }

    private static void requireBytes(long sent, long received) {
        if (sent != received) {
            throw ErrorClass.TRUNCATE.because(
                    "this rank's two sides disagree: " + sent + " bytes are sent, and " + received + " received");
        }
    }

    @Override
    public Supplier<R> barrier() {
        return calls::barrier;
    }

    @Override
    public Supplier<R> bcast(Side side, int root) {
        Data data = side.data();
        ErrorClass.ROOT.requireRank("root", root, size);
        return () -> calls.bcast(data, root);
    }

    @Override
    public Supplier<R> gather(@Nullable Side send, Side receive, int root) {
        if (!isRoot(root) || send == null) {
            Data data = (send == null ? receive : send).times(rank == root ? size : 1);
            return () -> calls.gather(data, root);
        }
        Data own = send.sentBeside(receive.buffer(), 1);
        Data all = receive.times(size);
        requireBytes(own.bytes(), all.bytes() / size);
        return () -> calls.gather(own, all, root);
    }

    @Override
    public Supplier<R> gatherv(@Nullable Side send, @Nullable Blocks receive, int root) {
        if (!isRoot(root)) {
            Data own = Collectives.needed(send).data();
            return () -> calls.gatherv(own, List.of(), root);
        }
        Blocks all = Collectives.needed(receive);
        List<Data> blocks = all.blocks(size);
        if (send == null) {
            return () -> calls.gatherv(blocks, root);
        }
        Data own = send.sentBeside(all.buffer(), 1);
        requireBytes(own.bytes(), blocks.get(rank).bytes());
        return () -> calls.gatherv(own, blocks, root);
    }

    @Override
    public Supplier<R> scatter(Side send, @Nullable Side receive, int root) {
        if (!isRoot(root) || receive == null) {
            Data data = (receive == null ? send : receive).times(rank == root ? size : 1);
            return () -> calls.scatter(data, root);
        }
        Data all = send.sentBeside(receive.buffer(), size);
        Data own = receive.data();
        requireBytes(all.bytes() / size, own.bytes());
        return () -> calls.scatter(all, own, root);
    }

    @Override
    public Supplier<R> scatterv(@Nullable Blocks send, @Nullable Side receive, int root) {
        Object target = receive == null ? null : receive.buffer();
        List<Data> blocks = isRoot(root) ? Collectives.needed(send).blocksBeside(target, size) : List.of();
        if (rank == root && receive == null) {
            return () -> {
                trimmed(Data.EMPTY, blocks, root);
                return calls.scatterv(blocks, root);
            };
        }
        Data room = Collectives.needed(receive).data();
        if (rank == root && (!blocking || blocks.get(rank).bytes() > room.bytes())) {
            requireBytes(blocks.get(rank).bytes(), room.bytes());
        }
        return () -> calls.scatterv(blocks, trimmed(room, blocks, root), root);
    }

    /**
     * Many programs give scatterv the size of their buffer as the count to receive, which Open MPI lets pass. So the root
     * first tells each rank its share, where there is time to: in a blocking call.
     */
    private Data trimmed(Data room, List<Data> blocks, int root) {
        if (!blocking) {
            return room;
        }
        long[] share = new long[1];
        core.scatter(Data.of(blocks.stream().mapToLong(Data::bytes).toArray()), Data.of(share), root);
        return share[0] < room.bytes() ? room.at(0, share[0] / room.type().size(), room.type()) : room;
    }

    @Override
    public Supplier<R> allGather(@Nullable Side send, Side receive) {
        Data all = receive.times(size);
        if (send == null) {
            return () -> calls.allgather(all);
        }
        Data own = send.sentBeside(receive.buffer(), 1);
        requireBytes(own.bytes(), all.bytes() / size);
        return () -> calls.allgather(own, all);
    }

    @Override
    public Supplier<R> allGatherv(@Nullable Side send, Blocks receive) {
        List<Data> blocks = receive.blocks(size);
        if (send == null) {
            return () -> calls.allgatherv(blocks);
        }
        Data own = send.sentBeside(receive.buffer(), 1);
        requireBytes(own.bytes(), blocks.get(rank).bytes());
        return () -> calls.allgatherv(own, blocks);
    }

    @Override
    public Supplier<R> allToAll(Side send, Side receive) {
        Data from = send.sentBeside(receive.buffer(), size);
        Data to = receive.times(size);
        requireBytes(from.bytes(), to.bytes());
        return () -> calls.alltoall(from, to);
    }

    @Override
    public Supplier<R> allToAllv(Blocks send, Blocks receive) {
        List<Data> from = send.blocksBeside(receive.buffer(), size);
        List<Data> to = receive.blocks(size);
        requireBytes(from.get(rank).bytes(), to.get(rank).bytes());
        return () -> calls.alltoallv(from, to);
    }

    @Override
    public Supplier<R> reduce(Reduction reduction, int count, int root) {
        io.troupe.datatypes.Op op = reduction.operator();
        if (!isRoot(root) || reduction.inPlace()) {
            Data data = reduction.operand(count);
            return () -> calls.reduce(data, op, root);
        }
        Data operand = reduction.operandApart(count);
        Data result = reduction.result(count);
        return () -> calls.reduce(operand, result, op, root);
    }

    @Override
    public Supplier<R> allReduce(Reduction reduction, int count) {
        io.troupe.datatypes.Op op = reduction.operator();
        Data result = reduction.result(count);
        if (reduction.inPlace() || reduction.send() == reduction.receive()) {
            return () -> calls.allreduce(result, op);
        }
        Data operand = reduction.operandApart(count);
        return () -> calls.allreduce(operand, result, op);
    }

    @Override
    public Supplier<R> reduceScatter(Reduction reduction, int[] counts) {
        io.troupe.datatypes.Op op = reduction.operator();
        long[] shares = Reduction.shares(counts, size);
        Data operand = reduction.operandApart(Arrays.stream(shares).sum());
        Data result = reduction.result(shares[rank]);
        return () -> calls.reduceScatter(operand, result, shares, op);
    }

    @Override
    public Supplier<R> reduceScatterBlock(Reduction reduction, int count) {
        io.troupe.datatypes.Op op = reduction.operator();
        Data result = reduction.result(count);
        Data operand = reduction.operandApart((long) count * size);
        return () -> calls.reduceScatterBlock(operand, result, op);
    }

    @Override
    public Supplier<R> scan(Reduction reduction, int count) {
        io.troupe.datatypes.Op op = reduction.operator();
        Data operand = reduction.operandApart(count);
        Data result = reduction.result(count);
        return () -> calls.scan(operand, result, op);
    }

    @Override
    public Supplier<R> exScan(Reduction reduction, int count) {
        io.troupe.datatypes.Op op = reduction.operator();
        Data operand = reduction.operandApart(count);
        Data result = rank == 0 ? Data.EMPTY : reduction.result(count);
        return () -> calls.exscan(operand, result, op);
    }

    @Override
    public Supplier<R> neighborAllGather(Side send, Blocks receive) {
        Data own = Topologies.outDegree(core) == 0 ? send.unused() : send.sentBeside(receive.buffer(), 1);
        List<Data> blocks = receive.blocks(Topologies.inDegree(core));
        return () -> calls.neighborAllgatherv(own, blocks);
    }

    @Override
    public Supplier<R> neighborAllToAll(Blocks send, Blocks receive) {
        List<Data> from = send.blocksBeside(receive.buffer(), Topologies.outDegree(core));
        List<Data> to = receive.blocks(Topologies.inDegree(core));
        return () -> calls.neighborAlltoallv(from, to);
    }
}
