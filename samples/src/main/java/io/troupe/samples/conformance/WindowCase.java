package io.troupe.samples.conformance;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.rma.AsyncWindow;
import io.troupe.rma.LockType;
import io.troupe.rma.Target;
import io.troupe.rma.Window;
import io.troupe.runtime.Request;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes one epoch's operations under each kind of synchronization, each time in other kinds of memory. */
final class WindowCase implements Case {
    private enum Call {
        PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE
    }

    private enum Synchronization {
        FENCE,
        LOCK,
        LOCK_ALL,
        POST_START
    }

    private record Action(int rank, Target target, Side origin, Optional<Side> result) {}

    /** One rank's window and actions, and the CRCs of the window and of each region fetched into. */
    private record Part(int bytes, int unit, List<Action> actions, List<Long> expected) {}

    /** An action with its memory. */
    private record Armed(Action action, Operand origin, Optional<Operand> result) {}

    private final Call call;
    private final Op op;
    private final Contents contents;
    private final List<Part> parts;
    private final int firstStorage;

    WindowCase(Field vector, int ranks) {
        this.call = vector.get("call").choice(Call.class);
        boolean combines = call == Call.ACCUMULATE || call == Call.GET_ACCUMULATE;
        this.op = combines ? vector.get("op").choice(Operation.class).op() : Op.REPLACE;
        this.contents = Contents.read(vector);
        this.firstStorage = vector.get("id").text().hashCode();
        List<Field> windows = vector.get("windows").list(ranks);
        List<Field> actions = vector.get("actions").list(ranks);
        List<Field> expected = vector.get("expected").list(ranks);
        this.parts = IntStream.range(0, ranks)
                .mapToObj(rank -> part(ranks, windows.get(rank), actions.get(rank), expected.get(rank)))
                .toList();
    }

    private Part part(int ranks, Field window, Field listed, Field expected) {
        List<Action> actions =
                listed.list().stream().map(action -> action(ranks, action)).toList();
        List<Field> crcs = expected.list(1 + (fetches() ? actions.size() : 0));
        return new Part(
                window.get("bytes").number(0, Region.MAX_BYTES),
                window.get("displacementUnit").number(1, Integer.MAX_VALUE),
                actions,
                crcs.stream().map(Field::number).toList());
    }

    private Action action(int ranks, Field action) {
        int rank = action.get("target").number(0, ranks - 1);
        Datatype type = new TypeReader().read(action.get("targetType"));
        Target target = Target.at(
                rank,
                action.get("displacement").number(),
                action.get("targetCount").number(),
                type);
        Optional<Side> result =
                call == Call.GET_ACCUMULATE ? Optional.of(new Side(action.get("result"), contents)) : Optional.empty();
        return new Action(rank, target, new Side(action.get("origin"), contents), result);
    }

    private boolean fetches() {
        return call == Call.GET || call == Call.GET_ACCUMULATE;
    }

    @Override
    public void replay(Communicator ranks, Findings findings) {
        int storage = firstStorage + ranks.rank();
        Part part = parts.get(ranks.rank());
        Synchronization[] all = Synchronization.values();
        for (Synchronization synchronization : all) {
            Region memory = Region.allocate(Storage.number(storage), contents.element(), part.bytes);
            try (Window window = Window.create(ranks, memory.whole(), part.unit)) {
                replay(ranks, window, memory, "a " + Storage.number(storage), synchronization, storage++, findings);
            }
        }
        // The ranks of a host apply their operations to allocated memory themselves.
        try (Window window = Window.allocate(ranks, part.bytes, part.unit)) {
            Synchronization any = all[Math.floorMod(firstStorage, all.length)];
            replay(ranks, window, Region.of(window.buffer()), "allocated", any, storage, findings);
        }
    }

    private void replay(
            Communicator ranks,
            Window window,
            Region memory,
            String kind,
            Synchronization synchronization,
            int storage,
            Findings findings) {
        int rank = ranks.rank();
        Part part = parts.get(rank);
        memory.fill(contents.generate(part.bytes, rank, 0));
        List<Armed> armed = IntStream.range(0, part.actions.size())
                .mapToObj(i -> arm(part.actions.get(i), rank, storage, 1 + 2 * i))
                .toList();

        // No rank may reach a window before its owner has filled it.
        ranks.barrier();
        runEpoch(window, synchronization, armed);
        window.free();

        String under = ") after " + words(call) + " under " + words(synchronization);
        findings.expectCrc("the window (" + kind + under, part.expected.get(0), memory.snapshot());
        for (int i = 0; i < armed.size(); i++) {
            Operand origin = armed.get(i).origin;
            if (call != Call.GET) {
                origin.expectUnchanged("origin " + i + " (a " + origin.storage() + under, findings);
            }
            if (fetches()) {
                Operand fetched = armed.get(i).result.orElse(origin);
                String what = "result " + i + " (a " + fetched.storage() + under;
                findings.expectCrc(what, part.expected.get(1 + i), fetched.snapshot());
            }
        }
    }

    private Armed arm(Action action, int rank, int storage, int salt) {
        return new Armed(
                action,
                filled(action.origin, rank, storage, salt),
                action.result.map(result -> filled(result, rank, storage, salt + 1)));
    }

    private Operand filled(Side side, int rank, int storage, int salt) {
        Operand operand =
                new Operand(side, Storage.number(storage + salt), contents.generate(side.bytes(), rank, salt));
        operand.fill();
        return operand;
    }

    private void runEpoch(Window window, Synchronization synchronization, List<Armed> actions) {
        switch (synchronization) {
            case FENCE -> {
                window.fence();
                actions.forEach(each -> make(window, each));
                window.fence();
            }
            case LOCK -> {
                for (Armed each : actions) {
                    window.lock(each.action.rank, LockType.EXCLUSIVE);
                    make(window, each);
                    window.unlock(each.action.rank);
                }
            }
            case LOCK_ALL -> {
                window.lockAll();
                actions.stream()
                        .map(each -> request(window.async(), each))
                        .toList()
                        .forEach(Request::await);
                window.unlockAll();
            }
            case POST_START -> {
                window.start(window.group());
                actions.forEach(each -> make(window, each));
                window.post(window.group());
                window.complete();
                window.awaitOrigins();
            }
        }
    }

    private void make(Window window, Armed each) {
        Data origin = each.origin.data();
        Target target = each.action.target;
        switch (call) {
            case PUT -> window.put(origin, target);
            case GET -> window.get(origin, target);
            case ACCUMULATE -> window.accumulate(origin, target, op);
            case GET_ACCUMULATE ->
                window.getAccumulate(origin, each.result.orElseThrow().data(), target, op);
        }
    }

    private Request request(AsyncWindow window, Armed each) {
        Data origin = each.origin.data();
        Target target = each.action.target;
        return switch (call) {
            case PUT -> window.put(origin, target);
            case GET -> window.get(origin, target);
            case ACCUMULATE -> window.accumulate(origin, target, op);
            case GET_ACCUMULATE ->
                window.getAccumulate(origin, each.result.orElseThrow().data(), target, op);
        };
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
