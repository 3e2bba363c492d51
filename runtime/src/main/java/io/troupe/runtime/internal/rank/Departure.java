package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.failure.FailureDetector;
import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.StageOperation;
import io.troupe.runtime.internal.wire.Peer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A rank's way out of its world. Normally it <em>departs</em>: it closes its channels, finishes their calls, and stays to
 * pass on news until all ranks have done the same. It may instead have to <em>leave</em> before that. Under the progress
 * lock, except where a method says otherwise.
 */
public final class Departure {
    private static final Logger LOG = LoggerFactory.getLogger(Departure.class);

    /** How long a rank that is leaving waits for its last words to be heard, unless a link is being mended. */
    static final Duration LAST_WORDS = Duration.ofSeconds(2);

    private static final Duration DRAIN_INTERVAL = Duration.ofMillis(20);

    private enum Phase {
        RUNNING,
        /** Its channels are closing. */
        DEPARTING,
        /** All its calls have ended, and it has said so. */
        DEPARTED,
        /** It makes no more calls, and is sending its last words. */
        LEAVING,
        ENDED
    }

    private final LocalRank rank;
    private final SpanningTree tree;
    private final Confirmations confirmations;
    private final ClosingBarrier barrier;
    private final CompletableFuture<Void> departed = new CompletableFuture<>();
    private final CompletableFuture<Optional<TroupeException>> ended = new CompletableFuture<>();

    private volatile Phase phase = Phase.RUNNING;
    private @Nullable Failure whyLeft;
    private int unfinishedChannels;
    private boolean saidDeparted;
    private boolean exiting;
    private boolean allDeparted;
    private long exitAttempts;

    Departure(LocalRank rank, SpanningTree tree, Confirmations confirmations) {
        this.rank = rank;
        this.tree = tree;
        this.confirmations = confirmations;
        this.barrier = new ClosingBarrier(Contexts.DEPARTURE, rank.rank(), tree, rank::tell, this::onAllDeparted);
    }

    /**
     * From any thread: closes the world. The call ends when the peers have handled what this rank has sent. If it is {@code awaited}, it
     * fails if an earlier call did and the program has not been told.
     */
    public Operation begin(boolean awaited) {
        WorldClosing call = new WorldClosing(rank, awaited);
        rank.progress().submit(() -> rank.actor().tell(new WorldActor.Depart(call)));
        // Once the world has ended, its ActorSystem may have too, and then nobody runs the actor.
        return hasEnded() && call.stopWaiting() ? StageOperation.done(rank.progress()) : call;
    }

    /** From any thread. */
    public boolean hasBegun() {
        return phase != Phase.RUNNING;
    }

    /** Completes when all the rank's calls have ended. */
    public CompletionStage<Void> departed() {
        return departed;
    }

    /** Completes when its links are closed, with any failure that the program was never told of. */
    public CompletionStage<Optional<TroupeException>> ended() {
        return ended;
    }

    /** Once true, the rank makes no more calls. */
    public boolean isLeaving() {
        return phase == Phase.LEAVING || phase == Phase.ENDED;
    }

    /** Every rank has departed, and this one only waits to hear that its last words have arrived. */
    boolean isWorldOver() {
        return allDeparted;
    }

    boolean hasEnded() {
        return phase == Phase.ENDED;
    }

    void depart(WorldClosing call) {
        if (phase == Phase.RUNNING) {
            phase = Phase.DEPARTING;
            rank.channels().forEach(Channel::onDeparture);
        }
        // Queued, so that what the channels' owners send as they close is confirmed too.
        rank.progress().execute(() -> confirmations.confirm(call::onConfirmed));
        departIfFinished();
    }

    void onChannelOpened(Channel channel) {
        unfinishedChannels++;
        if (phase == Phase.DEPARTING) {
            channel.onDeparture();
        } else if (phase != Phase.RUNNING) {
            channel.breakWith(whyLeft == null ? Channel.CLOSED : whyLeft);
            channel.retire();
        }
    }

    void onChannelFinished() {
        unfinishedChannels--;
        departIfFinished();
    }

    private void departIfFinished() {
        if (phase == Phase.DEPARTING && unfinishedChannels == 0) {
            phase = Phase.DEPARTED;
            sayDeparted();
            rank.progress().callbacks().execute(() -> departed.complete(null));
            // A child that never opened the world is found only by trying to reach it.
            connectToNeighbours();
            barrier.arrive(0);
        }
    }

    private void sayDeparted() {
        if (!saidDeparted) {
            saidDeparted = true;
            rank.peers().connected().forEach(this::onFirstUse);
        }
    }

    void onFirstUse(Peer peer) {
        if (saidDeparted) {
            peer.tell(new Notice.Departed());
        }
    }

    void onNotice(int from, Notice.OfChannel notice) {
        if (notice instanceof Notice.SubtreeClosed report) {
            barrier.onSubtreeClosed(from, report);
        } else if (notice instanceof Notice.AllClosed all) {
            barrier.onAllClosed(all);
        }
    }

    void onAnnouncement() {
        if (exiting) {
            confirmExit();
        } else if (phase == Phase.DEPARTED) {
            connectToNeighbours();
            barrier.advance();
        }
    }

    /** Each link says so before it closes, so that its end is not taken for a death. */
    private void onAllDeparted(Notice.AllClosed all) {
        allDeparted = true;
        exiting = false;
        for (Peer peer : rank.peers().connected()) {
            if (peer.linkKind() == null) {
                rank.peers().close(peer);
            } else {
                peer.tell(all);
            }
        }
        stopCalls("it has departed");
        endWhenDrained();
    }

    /**
     * Leaves now. If the rank is in no call, and was not found {@code faulty}, the calls that its peers are still in can
     * end well. Otherwise they count it as lost.
     */
    void leave(String reason, boolean faulty, boolean nodeEnds) {
        if (isLeaving()) {
            return;
        }
        boolean idle = !faulty && rank.channels().stream().allMatch(Channel::isIdle);
        if (idle) {
            rank.channels().forEach(Channel::close);
            sayDeparted();
        }
        phase = Phase.LEAVING;
        if (idle) {
            exiting = true;
            BitSet linked = new BitSet();
            rank.peers().connected().stream()
                    .filter(peer -> peer.linkKind() != null || peer.unsent() > 0)
                    .forEach(peer -> linked.set(peer.rank()));
            rank.announce(new Announcement.Exited(rank.rank(), linked, nodeEnds));
        } else {
            connectToNeighbours();
            rank.announce(new Announcement.Lost(rank.rank(), rank.rank(), true, reason));
        }
        stopCalls(reason);
        if (!idle) {
            endWhenDrained();
        }
    }

    /** Ends at once, with one chance to send. */
    void halt(String reason) {
        leave(reason, false, false);
        end();
    }

    private void stopCalls(String reason) {
        if (whyLeft == null && !hasEnded()) {
            phase = Phase.LEAVING;
            Failure why = Failure.of(Reason.CLOSED, "this rank has left the world: " + reason);
            whyLeft = why;
            rank.channels().forEach(channel -> channel.breakWith(why));
            endAfterLastWords(longestLeaving());
        }
    }

    /** From any thread: with time to find a connection silent, and to replace it. */
    public Duration longestLeaving() {
        return LAST_WORDS.plus(rank.environment().settings().silenceTimeout().multipliedBy(3));
    }

    /** A rank that exits has told its program that its sends are done, so it stays while a live peer may lack them. */
    private void endAfterLastWords(Duration left) {
        rank.after(LAST_WORDS, () -> {
            FailureDetector detector = rank.detector();
            boolean owes = exiting
                    && rank.peers().connected().stream()
                            .anyMatch(peer -> peer.linkKind() != null
                                    && !peer.isDrained()
                                    && !detector.isAbsent(peer.rank())
                                    && !detector.hasDeparted(peer.rank())
                                    && !detector.isUnreachable(peer.rank()));
            Duration rest = left.minus(LAST_WORDS);
            if (owes && rest.compareTo(LAST_WORDS) >= 0) {
                endAfterLastWords(rest);
            } else {
                end();
            }
        });
    }

    /** Its neighbours may be leaving too, so it goes on until all that are left have passed its news on. */
    private void confirmExit() {
        long attempt = ++exitAttempts;
        connectToNeighbours();
        rank.peers().connected().stream()
                .map(Peer::rank)
                .filter(peer -> !rank.detector().isAbsent(peer))
                .forEach(confirmations::mark);
        confirmations.confirm(() -> rank.progress().execute(() -> {
            if (attempt == exitAttempts) {
                endWhenDrained();
            }
        }));
    }

    private void connectToNeighbours() {
        tree.childrenOf(rank.rank(), child -> false)
                .forEach(child -> rank.peer(child).connect());
        int parent = tree.parentOf(rank.rank());
        if (parent != SpanningTree.NONE) {
            rank.peer(parent).connect();
        }
    }

    private void endWhenDrained() {
        rank.progress().execute(() -> {
            List<Peer> peers = rank.peers().connected();
            peers.forEach(Peer::push);
            if (peers.stream()
                    .allMatch(peer -> peer.isDrained() || rank.detector().isAbsent(peer.rank()))) {
                end();
            } else {
                rank.after(DRAIN_INTERVAL, this::endWhenDrained);
            }
        });
    }

    private void end() {
        if (hasEnded()) {
            return;
        }
        phase = Phase.ENDED;
        exiting = false;
        rank.peers().closeAll();
        rank.channels().forEach(Channel::retire);
        confirmations.forgetAll();
        Optional<TroupeException> untold = Optional.ofNullable(rank.unreported().takeAllAtEnd())
                .map(failure -> failure.report("rank " + rank.rank() + " of the " + rank.roster()));
        untold.ifPresent(failure -> LOG.error("A call went wrong, and the program was never told", failure));
        // Its actor looks whether it has finished only after a command.
        rank.actor().tell(new WorldActor.Due(() -> {}));
        rank.progress().callbacks().execute(() -> {
            departed.complete(null);
            ended.complete(untold);
        });
    }
}
