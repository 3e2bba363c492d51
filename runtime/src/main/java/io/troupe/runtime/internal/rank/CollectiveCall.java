package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Signature;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Incoming;
import io.troupe.runtime.internal.wire.Multicast;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This rank's part in a call that all members of a channel make. Its messages carry its number and signature, and none is
 * accepted from a rank in a different call. A subclass issues transfers, and awaits them oldest first.
 * Whatever fails the call on one rank fails it on all that are still in it.
 */
public abstract class CollectiveCall extends ChannelOperation {
    private static final long NOT_ENTERED = -1;
    private static final int NOT_WAITING = -1;

    private final Signature signature;
    private long number = NOT_ENTERED;
    private @Nullable ArrayList<Envelope> unmatched;
    private @Nullable Slot first;
    private @Nullable Slot last;

    /** Slots whose transfers are done, for later ones. */
    private @Nullable Slot spare;

    /** The transfers from {@link #first} on. That is the oldest one that is not done. */
    private int outstanding;

    private int lastAwaited = Members.ABSENT;

    /** The subclass is waiting until no more transfers than this are outstanding. */
    private int awaitedLimit = NOT_WAITING;

    private boolean unconfirmed;

    /** A transfer's place in the order of issue. */
    private final class Slot implements Transfer.Listener {
        Transfer transfer;
        long call;
        boolean expecting;
        boolean done;

        @Nullable
        Slot next;

        private final Incoming incoming;
        private @Nullable Outgoing outgoing;

        Slot(Peer peer) {
            incoming = new Incoming(peer, this);
            transfer = incoming;
        }

        Outgoing forSending(Peer peer) {
            if (outgoing == null || !outgoing.isReusable()) {
                outgoing = new Outgoing(peer, channel.context(), false, this);
            }
            transfer = outgoing;
            return outgoing;
        }

        Incoming forReceiving() {
            transfer = incoming;
            return incoming;
        }

        @Override
        public void ended(Transfer ended, Transfer.Outcome outcome) {
            onEnded(this, outcome);
        }
    }

    protected CollectiveCall(Channel channel, Signature signature) {
        super(channel);
        this.signature = signature;
    }

    /** The call has its number, and no reason to fail is known. */
    protected abstract void onEntered();

    /** What {@link #awaitAllBut} left running is done. */
    protected void onAwaited() {}

    /** The call has ended, well or badly. */
    protected void onLeft() {}

    /** Whether it cannot end well on any rank unless all ranks have made the same call. */
    protected boolean synchronizes() {
        return true;
    }

    /** Whether the ranks on which it ends well open a channel. */
    protected boolean makesChannel() {
        return false;
    }

    /** Negative until it has been entered. */
    public final long number() {
        return number;
    }

    @Override
    final long likeness() {
        return 31 * signature.call() + signature.bytes();
    }

    public final Signature signature() {
        return signature;
    }

    @Override
    protected final void begin() {
        CollectiveSequence sequence = channel.collectives();
        number = sequence.enter(this);
        unmatched = sequence.takeEarlyMessages(number);
        Failure announced = sequence.takeEarlyFailure(number);
        Failure obstacle = sequence.obstacleTo(number);
        // A rank that made another call and then left is better described by its call.
        Failure known = announced == null ? obstacle : announced;
        boolean compares = !isRefusal() && (known == null || known.reason() == Reason.RANK_LEFT);
        if (compares && unmatched != null && !allAgree(unmatched)) {
            return;
        }
        if (announced != null) {
            fail(obstacle != null && obstacle.reason() == announced.reason() ? obstacle : announced);
        } else if (obstacle != null) {
            failEverywhere(obstacle);
        } else {
            onEntered();
        }
    }

    /** For a subclass whose calls can be made again. */
    protected final void forgetRun() {
        number = NOT_ENTERED;
        lastAwaited = Members.ABSENT;
        unconfirmed = false;
    }

    /** Whether it only stands in for a call that this rank could not make. */
    protected boolean isRefusal() {
        return false;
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
        return signature.sameCall(envelope.call(), envelope.callBytes());
    }

    private void mismatch(Envelope envelope, String detail) {
        channel.collectives()
                .reportMismatch(number, rankOf(envelope.peer()), CollectiveSequence.signatureOf(envelope), detail);
    }

    private int rankOf(Peer peer) {
        return channel.members().rankOf(peer.rank());
    }

    /** A new multicast, for sends of the same bytes to several ranks. */
    protected final Multicast multicast() {
        return channel.localRank().peers().multicast();
    }

    protected final void send(
            int rank, int element, Source source, long at, long bytes, @Nullable Multicast multicast) {
        Peer peer = channel.peers().get(rank);
        if (!synchronizes()) {
            unconfirmed = true;
            channel.peers().confirmOnClosing(rank);
        }
        addSlot(peer)
                .forSending(peer)
                .label(number, signature.callWith(element), signature.bytes())
                .start(peer, source, at, bytes, multicast);
    }

    protected final void receive(int rank, int element, Sink sink, long at, long bytes) {
        Peer peer = channel.peers().get(rank);
        Slot slot = addSlot(peer);
        slot.call = signature.callWith(element);
        slot.forReceiving().expect(peer, sink, at, bytes);
        for (int i = 0; unmatched != null && i < unmatched.size(); i++) {
            if (unmatched.get(i).peer() == peer) {
                match(slot, unmatched.remove(i));
                return;
            }
        }
        slot.expecting = true;
        if (peer.isGone()) {
            failWithout(peer);
        } else {
            peer.connect();
        }
    }

    private Slot addSlot(Peer peer) {
        Slot slot = spare == null ? new Slot(peer) : spare;
        spare = slot.next;
        slot.next = null;
        slot.done = false;
        if (last == null) {
            first = slot;
        } else {
            last.next = slot;
        }
        last = slot;
        outstanding++;
        return slot;
    }

    /** Returns whether all transfers but so many of the latest are done already, and the call has not failed. */
    protected final boolean awaitAllBut(int latest) {
        if (outstanding > latest) {
            awaitedLimit = latest;
        }
        return outstanding <= latest && !isDone();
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
        if (envelope.bytes() == slot.transfer.bytes() && Signature.sameElement(slot.call, envelope.call())) {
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
    private void onEnded(Slot slot, Transfer.Outcome outcome) {
        Transfer transfer = slot.transfer;
        if (outcome == Transfer.Outcome.PEER_GONE) {
            failWithout(transfer.peer());
        } else if (outcome == Transfer.Outcome.FAULT) {
            abandon(Failure.local("its data could not be moved", transfer.fault()));
        } else if (outcome == Transfer.Outcome.DONE) {
            slot.done = true;
            for (Slot oldest = first; oldest != null && oldest.done; oldest = first) {
                first = oldest.next;
                oldest.next = spare;
                spare = oldest;
                outstanding--;
            }
            if (first == null) {
                last = null;
            }
            if (outstanding <= awaitedLimit) {
                awaitedLimit = NOT_WAITING;
                lastAwaited = transfer.peer().rank();
                onAwaited();
            }
        }
    }

    /** Ends the call well, unless a rank has sent more than it should, or an earlier failure is still untold. */
    protected final void finish(boolean reportsLateFailure) {
        if (unmatched != null && !unmatched.isEmpty()) {
            mismatch(unmatched.get(0), " and sent a message that was not expected");
        } else {
            end(reportsLateFailure ? channel.collectives().takeLateFailure() : null);
        }
    }

    /** For a fault of this rank's own, which the others see as {@code PEER_FAILED}. */
    @Override
    protected void giveUp(Failure why) {
        fail(why);
        String text = "on " + channel.peers().nameOf(channel.rank()) + ", " + why.text();
        channel.collectives()
                .announce(
                        number, Failure.of(Reason.PEER_FAILED, channel.rank(), text), why.reason() == Reason.OP_FAILED);
    }

    /** For a failure that is the same on every member. */
    public final void failEverywhere(Failure why) {
        if (!isDone()) {
            fail(why);
            channel.collectives().announce(number, why, why.reason() == Reason.TIMEOUT);
        }
    }

    @Override
    protected final void checkMembers() {
        Failure obstacle = channel.collectives().obstacleTo(number);
        if (obstacle != null) {
            failEverywhere(obstacle);
        }
        for (Slot slot = first; slot != null && !isDone(); slot = slot.next) {
            if (slot.expecting && slot.transfer.peer().isGone()) {
                failWithout(slot.transfer.peer());
            }
        }
    }

    private void failWithout(Peer peer) {
        Failure absence = channel.peers().whyLeft(rankOf(peer));
        failEverywhere(
                absence.reason() == Reason.RANK_LOST
                        ? absence
                        : channel.collectives().whyNoPart(rankOf(peer), number));
    }

    @Override
    protected final void letGo() {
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
            channel.collectives().leave(this, unconfirmed);
            announceIfRevoked();
        }
        onLeft();
    }

    /** Ranks that finished it before the revocation reached them have a channel that this one will never open. */
    private void announceIfRevoked() {
        Failure why = failure();
        if (why != null && why.reason() == Reason.REVOKED && makesChannel()) {
            progress().execute(() -> channel.collectives().announce(number, why, false));
        }
    }

    @Override
    public List<Integer> waitingFor() {
        List<Integer> ranks = new ArrayList<>();
        for (Slot slot = first; slot != null; slot = slot.next) {
            if (!slot.transfer.isOver()) {
                ranks.add(rankOf(slot.transfer.peer()));
            }
        }
        return ranks.stream().distinct().sorted().toList();
    }

    @Override
    public boolean isDueFromStart() {
        return true;
    }

    @Override
    public final String name() {
        return kind() + (number == NOT_ENTERED ? "" : " #" + number);
    }

    @Override
    public String kind() {
        return channel.naming.names().name(signature);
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
