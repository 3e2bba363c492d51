package io.troupe.samples.conformance;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes one collective blocking, non-blocking and persistent, each time in other kinds of memory. */
final class CollectiveCase implements Case {
    private static final int SEND_SALT = 0;
    private static final int RECEIVE_SALT = 1;

    /** One rank's sides, and the CRC that its result must have where MPI defines one. */
    private record Part(Optional<Side> send, Optional<Side> receive, OptionalLong expected) {}

    private final CollectiveCall call;
    private final Contents contents;
    private final List<Part> parts;
    private final int firstStorage;

    CollectiveCase(Field vector, int ranks) {
        this.call = new CollectiveCall(vector, ranks);
        this.contents = Contents.read(vector);
        this.firstStorage = vector.get("id").text().hashCode();
        List<Field> args = vector.get("args").list(ranks);
        List<Field> expected = vector.get("expected").list(ranks);
        this.parts = IntStream.range(0, ranks)
                .mapToObj(rank -> part(rank, args.get(rank), expected.get(rank)))
                .toList();
    }

    private Part part(int rank, Field args, Field expected) {
        Collective collective = call.collective();
        Optional<Side> send = side(args.get("send"), call.sends(rank), collective.sendForm());
        Optional<Side> receive = side(args.get("recv"), call.receives(rank), collective.receiveForm());
        boolean defined = receive.isPresent() && !(collective == Collective.EXSCAN && rank == 0);
        if (!defined && expected.isPresent()) {
            throw expected.isNot("null, as this rank has no result");
        }
        return new Part(send, receive, defined ? OptionalLong.of(expected.number()) : OptionalLong.empty());
    }

    private Optional<Side> side(Field side, boolean used, Side.Form form) {
        if (!used && side.isPresent()) {
            throw side.isNot("absent in " + call);
        }
        return used ? Optional.of(new Side(side, contents, form)) : Optional.empty();
    }

    @Override
    public void replay(Communicator ranks, Findings findings) {
        if (call.grid().isEmpty()) {
            replayOn(ranks, findings);
            return;
        }
        try (Communicator onGrid = ranks.cartesian(call.grid().get())) {
            replayOn(onGrid, findings);
        }
    }

    private void replayOn(Communicator ranks, Findings findings) {
        int rank = ranks.rank();
        IntFunction<Optional<Operand>> sends = operands(parts.get(rank).send, rank, SEND_SALT);
        IntFunction<Optional<Operand>> receives = operands(parts.get(rank).receive, rank, RECEIVE_SALT);
        Op op = call.operation().op();

        Buffers blocking = new Buffers(sends.apply(0), receives.apply(0));
        blocking.fill();
        call.make(ranks, blocking.send, blocking.receive, op);
        check("blocking", rank, blocking, findings);

        Buffers async = new Buffers(sends.apply(1), receives.apply(1));
        async.fill();
        call.make(ranks.async(), async.send, async.receive, call.operation().onItems())
                .await();
        check("non-blocking", rank, async, findings);

        // Prepared while its buffers are still zero: a start must read them afresh.
        Buffers kept = new Buffers(sends.apply(2), receives.apply(2));
        try (PersistentRequest request = call.make(ranks.persistent(), kept.send, kept.receive, op)) {
            for (String start : List.of("persistent", "restarted")) {
                kept.fill();
                request.start().await();
                check(start, rank, kept, findings);
            }
        }
    }

    /** Gives a side new memory for each form's number, and generates its contents only once. */
    private IntFunction<Optional<Operand>> operands(Optional<Side> side, int rank, int salt) {
        byte[] initial = contents.generate(side.map(Side::bytes).orElse(0), rank, salt);
        return form -> side.map(
                present -> new Operand(present, Storage.number(firstStorage + rank + form * (1 + salt)), initial));
    }

    private void check(String form, int rank, Buffers buffers, Findings findings) {
        String after = ") after the " + form + " " + call;
        buffers.send.ifPresent(send -> send.expectUnchanged("send (a " + send.storage() + after, findings));
        parts.get(rank).expected.ifPresent(crc -> {
            Operand receive = buffers.receive.orElseThrow();
            findings.expectCrc("recv (a " + receive.storage() + after, crc, call.result(rank, receive));
        });
    }

    private record Buffers(Optional<Operand> send, Optional<Operand> receive) {
        void fill() {
            send.ifPresent(Operand::fill);
            receive.ifPresent(Operand::fill);
        }
    }
}
