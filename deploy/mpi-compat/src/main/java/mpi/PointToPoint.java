package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Translates point-to-point calls. Most check their arguments and return the call, to be made once or many times. */
final class PointToPoint<R> {
    /** MPI's ready mode is a promise that a standard send does not need. */
    enum Mode {
        STANDARD,
        BUFFERED,
        SYNCHRONOUS
    }

    private static final io.troupe.runtime.Status FROM_NO_RANK =
            new io.troupe.runtime.Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0, false);

    private final Form<R> form;
    private final Communicator core;
    private final Context.Span peers;

    PointToPoint(Form<R> form, Communicator core, Context.Span peers) {
        this.form = form;
        this.core = core;
        this.peers = peers;
    }

    Supplier<R> send(Mode mode, Side side, int destination, int tag) {
        int to = destination(destination, tag);
        if (to == Communicator.NO_RANK) {
            return nothing(side);
        }
        Data data = side.data();
        return switch (mode) {
            case STANDARD -> () -> form.calls().send(data, to, tag);
            case SYNCHRONOUS -> () -> form.calls().sendSynchronously(data, to, tag);
            case BUFFERED ->
                () -> {
                    Job.current().bufferedSends.send(core, data, to, tag);
                    return form.done(io.troupe.runtime.Status.EMPTY);
                };
        };
    }

    Supplier<R> receive(Side side, int source, int tag) {
        int from = source(source, tag);
        if (from == Communicator.NO_RANK) {
            return nothing(side);
        }
        Data room = side.room();
        return () -> form.calls().receive(room, from, tag);
    }

    private Supplier<R> nothing(Side side) {
        side.unused();
        return () -> form.done(FROM_NO_RANK);
    }

    R sendReceive(Side send, int destination, int sendTag, Side receive, int source, int receiveTag) {
        int to = destination(destination, sendTag);
        int from = source(source, receiveTag);
        Data data = to == Communicator.NO_RANK ? send.unused() : send.sentBeside(receive.buffer(), 1);
        Data room = from == Communicator.NO_RANK ? receive.unused() : receive.room();
        return form.calls().sendReceive(data, to, sendTag, room, from, receiveTag);
    }

    R probe(int source, int tag) {
        return form.calls().probe(source(source, tag), tag);
    }

    @Nullable
    Status tryProbe(int source, int tag) {
        return core.tryProbe(source(source, tag), tag)
                .map(found -> new Status(found, peers.first()))
                .orElse(null);
    }

    private int destination(int rank, int tag) {
        ErrorClass.TAG.requireNotNegative("tag", tag);
        return peer("destination", rank);
    }

    /** The core's number for a source, once it and the tag are checked. */
    int source(int rank, int tag) {
        if (tag != Communicator.ANY_TAG) {
            ErrorClass.TAG.requireNotNegative("tag", tag);
        }
        return rank == Communicator.ANY_SOURCE ? rank : peer("source", rank);
    }

    private int peer(String role, int rank) {
        return rank == Communicator.NO_RANK
                ? rank
                : peers.first() + ErrorClass.RANK.requireRank(role, rank, peers.size());
    }
}
