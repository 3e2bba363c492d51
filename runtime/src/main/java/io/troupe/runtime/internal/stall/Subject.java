package io.troupe.runtime.internal.stall;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.agreement.AgreementCall;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.ChannelOperation;
import io.troupe.runtime.internal.channel.Router;
import io.troupe.runtime.internal.channel.Signature;
import io.troupe.runtime.internal.channel.Turn;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Liveness;
import io.troupe.runtime.internal.roster.Roster;
import io.troupe.runtime.internal.settings.Settings;
import io.troupe.runtime.internal.stall.Snapshot.TurnId;
import io.troupe.runtime.internal.stall.Snapshot.Wait;
import io.troupe.runtime.internal.wire.Peer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rank that an {@link Inspector} looks after. */
public record Subject(
        Roster roster, Router router, List<Peer> peers, ControlPlane control, Liveness liveness, Settings settings) {

    /** Fails a turn that is still in progress, on every member, because another rank entered it with another call. */
    void reportMismatch(TurnId turn, int other, Signature theirs) {
        withTurn(turn, call -> {
            Channel channel = call.channel();
            channel.turns().reportMismatch(turn.number(), channel.members().rankOf(other), theirs, "");
        });
    }

    /** Fails a collective that is still in progress. A turn fails on every member. */
    void timeOut(Wait late, String report) {
        String text = "troupe.call-timeout has passed. " + report;
        if (late.turn() >= 0) {
            withTurn(late.turnId(), call -> call.channel().turns().timeOut(call.number(), text));
        } else {
            withCall(
                    late.context(),
                    AgreementCall.class::isInstance,
                    call -> call.fail(Failure.of(Reason.TIMEOUT, text)));
        }
    }

    private void withTurn(TurnId id, Consumer<Turn> action) {
        withCall(
                id.context(),
                call -> call instanceof Turn turn && turn.number() == id.number(),
                call -> action.accept((Turn) call));
    }

    private void withCall(long context, Predicate<ChannelOperation> wanted, Consumer<ChannelOperation> action) {
        router.progress()
                .execute(() -> Stream.ofNullable(router.channel(context))
                        .flatMap(channel -> channel.operations().stream())
                        .filter(wanted)
                        .findFirst()
                        .ifPresent(action));
    }
}
