package io.troupe.runtime.internal.channel;

import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Address;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Incoming;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This rank's part in a call that all members of a channel make. Its messages carry its number and signature, and none
 * is accepted from a rank in a different call. A subclass issues transfers in batches and hears when each batch is done.
 * Whatever fails a turn on one rank fails it on all that are still in it.
 */
public abstract class Turn extends ChannelOperation implements Transfer.Listener {
    private static final long NOT_ENTERED = -1;

    private final Signature signature;
    private long number = NOT_ENTERED;
    private @Nullable Failure refusal;
    private @Nullable ArrayList<Envelope> unmatched;
    private @Nullable Slot first;
    private @Nullable Slot last;
    private int outstanding;
    private int lastAwaited = Members.ABSENT;
    private boolean issuing = true;

    /** A transfer of the current batch. */
    private static final class Slot {
        final Transfer transfer;
        final long call;
        boolean expecting;

        @Nullable
        Slot next;

        Slot(Transfer transfer, long call) {
            this.transfer = transfer;
            this.call = call;
        }
    }

    protected Turn(Channel channel, Signature signature) {
        super(channel);
        this.signature = signature;
    }

    /** The turn has its number, and no reason to fail is known. */
    protected abstract void entered();

    /** A batch that {@link #endBatch} left running is done. */
    protected abstract void batchDone();

    /** The turn has ended, well or badly. */
    protected void left() {}

    /** Negative until it has been entered. */
    public final long number() {
        return number;
    }

    public final Signature signature() {
        return signature;
    }

    @Override
    final void begin() {
        Turns turns = channel.turns();
        number = turns.enter(this);
        unmatched = turns.takeEarlyMessages(number);
        Failure known = turns.takeEarlyFailure(number);
        if (known == null) {
            known = channel.attendance().obstacleTo(number);
        }
        if (refusal != null) {
            abandon(refusal);
        } else if (known != null) {
            fail(known);
        } else if (unmatched == null || allAgree(unmatched)) {
            entered();
        }
    }

    private boolean allAgree(List<Envelope> envelopes) {
        for (int i = 0; i < envelopes.size(); i++) {
            Envelope envelope = envelopes.get(i);
            if (!agrees(envelope)) {
                mismatch(envelope, "");
                return false;
            }
        }
        return true;
    }

    private boolean agrees(Envelope envelope) {
        return signature.sameCall(envelope.address().call(), envelope.address().callBytes());
    }

    private void mismatch(Envelope envelope, String detail) {
        channel.turns().reportMismatch(number, rankOf(envelope.peer()), Turns.signatureOf(envelope), detail);
    }

    private int rankOf(Peer peer) {
        return channel.members().rankOf(peer.rank());
    }

    protected final void send(int rank, int element, Source source, long at, long bytes) {
        Address address = new Address(channel.context(), number, signature.callWith(element), signature.bytes());
        Outgoing message = new Outgoing(channel.peer(rank), address, source, at, bytes, false, this);
        add(new Slot(message, address.call()));
        message.start();
    }

    protected final void receive(int rank, int element, Sink sink, long at, long bytes) {
        Peer peer = channel.peer(rank);
        Slot slot = new Slot(new Incoming(peer, sink, at, bytes, this), signature.callWith(element));
        add(slot);
        for (int i = 0; unmatched != null && i < unmatched.size(); i++) {
            if (unmatched.get(i).peer() == peer) {
                match(slot, unmatched.remove(i));
                return;
            }
        }
        slot.expecting = true;
        if (peer.isGone()) {
            checkMembers();
        }
    }

    private void add(Slot slot) {
        if (last == null) {
            first = slot;
        } else {
            last.next = slot;
        }
        last = slot;
        outstanding++;
    }

    /** Returns whether the transfers issued since the last batch are done already, and the turn has not failed. */
    protected final boolean endBatch() {
        if (outstanding > 0 || isDone()) {
            issuing = false;
            return false;
        }
        startBatch();
        return true;
    }

    private void startBatch() {
        first = null;
        last = null;
        issuing = true;
    }

    final void onEnvelope(Envelope envelope) {
        if (!agrees(envelope)) {
            mismatch(envelope, "");
            envelope.decline();
            return;
        }
        for (Slot slot = first; slot != null; slot = slot.next) {
            if (slot.expecting && slot.transfer.peer() == envelope.peer()) {
                slot.expecting = false;
                match(slot, envelope);
                return;
            }
        }
        envelope.retain();
        if (unmatched == null) {
            unmatched = new ArrayList<>(2);
        }
        unmatched.add(envelope);
    }

    private void match(Slot slot, Envelope envelope) {
        if (envelope.bytes() == slot.transfer.bytes()
                && Signature.sameElement(slot.call, envelope.address().call())) {
            envelope.deliver((Incoming) slot.transfer);
            return;
        }
        mismatch(
                envelope,
                envelope.bytes() == slot.transfer.bytes()
                        ? ", with another element type"
                        : " and sent " + envelope.bytes() + " bytes where " + slot.transfer.bytes() + " were expected");
        envelope.decline();
    }

    /** A transfer that its peer refused is left waiting: the notice that says why is on its way. */
    @Override
    public final void ended(Transfer transfer, Transfer.Outcome outcome) {
        if (outcome == Transfer.Outcome.PEER_GONE) {
            failWithout(transfer.peer());
        } else if (outcome == Transfer.Outcome.DONE && --outstanding == 0 && !issuing) {
            lastAwaited = transfer.peer().rank();
            startBatch();
            batchDone();
        }
    }

    /** Ends the turn well, unless a rank has sent more than its call should, or an earlier failure is still untold. */
    protected final void finish(boolean reportEarlierFailure) {
        if (unmatched != null && !unmatched.isEmpty()) {
            mismatch(unmatched.get(0), " and sent a message that was not expected");
            return;
        }
        Failure earlier = reportEarlierFailure ? channel.turns().takeUnreported() : null;
        if (earlier == null) {
            complete(Status.EMPTY);
        } else {
            fail(earlier);
        }
    }

    /** Before it is started, this makes it take its turn only to fail. */
    @Override
    public final void abandon(Failure why) {
        if (number == NOT_ENTERED) {
            refusal = why;
        } else if (!isDone()) {
            Notice.Kind kind = why.reason() == Reason.OP_FAILED ? Notice.Kind.FAILED : Notice.Kind.REFUSED;
            channel.tellOthers(kind, number, "on " + channel.nameOf(channel.rank()) + ", " + why.text());
            fail(why);
        }
    }

    @Override
    final void checkMembers() {
        Failure obstacle = channel.attendance().obstacleTo(number);
        if (obstacle != null) {
            fail(obstacle);
        }
        for (Slot slot = first; slot != null && !isDone(); slot = slot.next) {
            if (slot.expecting && slot.transfer.peer().isGone()) {
                failWithout(slot.transfer.peer());
            }
        }
    }

    /** Every member hears of a loss, but only this one can tell that a peer departed too soon. */
    private void failWithout(Peer peer) {

        if (peer.state() == Peer.State.LOST) {
            fail(channel.attendance().absenceOf(rankOf(peer)));
        } else {
            abandon(channel.attendance().tookNoPart(rankOf(peer)));
        }
    }

    @Override
    final void letGo() {
        for (Slot slot = first; slot != null; slot = slot.next) {
            slot.transfer.abandon();
        }
        first = null;
        last = null;
        if (unmatched != null) {
            unmatched.forEach(Envelope::decline);
            unmatched = null;
        }
        if (number != NOT_ENTERED) {
            channel.turns().leave(this, failure() == null);
        }
        left();
    }

    @Override
    public final List<Integer> waitingFor() {
        List<Integer> ranks = new ArrayList<>();
        for (Slot slot = first; slot != null; slot = slot.next) {
            if (!slot.transfer.isOver()) {
                ranks.add(rankOf(slot.transfer.peer()));
            }
        }
        return ranks.stream().distinct().sorted().toList();
    }

    @Override
    public final String name() {
        return channel.turns().names().name(signature) + (number == NOT_ENTERED ? "" : " #" + number);
    }

    @Override
    public final String kind() {
        return channel.turns().names().name(signature);
    }

    @Override
    public final long bytes() {
        return signature.bytes();
    }

    @Override
    public final int awaited() {
        return lastAwaited < 0 ? lastAwaited : channel.members().rankOf(lastAwaited);
    }
}
