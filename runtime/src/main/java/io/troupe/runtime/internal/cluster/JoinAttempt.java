package io.troupe.runtime.internal.cluster;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.join.ClusterView;
import io.troupe.runtime.internal.cluster.join.Rendezvous;
import io.troupe.runtime.internal.cluster.protocol.Candidate;
import io.troupe.runtime.internal.cluster.protocol.ControlMessage;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.cluster.protocol.Proposal;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import io.troupe.runtime.internal.roster.Member;
import io.troupe.runtime.internal.roster.Roster;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/** Connects the {@link Rendezvous} of one call of {@code join} to this node. Only the registrar's thread uses it. */
final class JoinAttempt implements Rendezvous.Host {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int NONCE_BYTES = 32;

    private final LocalNode local;
    private final Directory directory;
    private final JoinRequest request;
    private final CompletableFuture<Seat> result;
    private final BiConsumer<Formation, List<ControlMessage.Letter>> open;
    private final LongConsumer release;
    private final long deadlineMillis;
    private final Rendezvous rendezvous;
    private final List<ControlMessage.Letter> early = new ArrayList<>();

    /** {@code open} is given the world once it is agreed, and {@code release} its id once it has closed or broken. */
    JoinAttempt(
            LocalNode local,
            Directory directory,
            ClusterView view,
            Registrar.Join join,
            BiConsumer<Formation, List<ControlMessage.Letter>> open,
            LongConsumer release) {
        this.local = local;
        this.directory = directory;
        this.request = join.request();
        this.result = join.result();
        this.open = open;
        this.release = release;
        Duration timeout = local.settings().joinTimeout();
        this.deadlineMillis = nowMillis() + timeout.minus(request.spent()).toMillis();
        Candidate self = new Candidate(
                local.id(),
                RANDOM.nextLong(),
                System.currentTimeMillis(),
                request.size(),
                request.rank().orElse(Candidate.ANY_RANK),
                local.dataPlane().endpoint(),
                local.terms());
        this.rendezvous = new Rendezvous(self, timeout, deadlineMillis, request.ifNameInUse(), view, this);
    }

    Rendezvous rendezvous() {
        return rendezvous;
    }

    boolean isPending() {
        return !result.isDone();
    }

    /** Keeps a letter from a rank that heard the decision first. Returns false if it is for no world we may enter. */
    boolean keep(ControlMessage.Letter letter) {
        boolean promised =
                rendezvous.standing() instanceof Standing.Promised promise && promise.world() == letter.world();
        if (promised && early.size() < request.size()) {
            early.add(letter);
        }
        return promised;
    }

    @Override
    public long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public void send(NodeId to, Standing standing, boolean answerWanted) {
        directory.send(to, request.name(), standing, answerWanted);
    }

    @Override
    public Proposal propose(List<Long> tickets) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return new Proposal(RANDOM.nextLong(), HexFormat.of().formatHex(nonce), tickets);
    }

    @Override
    public void formed(Proposal proposal, List<Candidate> ranks) {
        long world = proposal.world();
        List<NodeId> nodes = ranks.stream().map(Candidate::node).toList();
        List<Member> members = ranks.stream()
                .map(rank -> new Member(local.addressOf(rank.node()).toString(), rank.endpoint()))
                .toList();
        open.accept(
                new Formation(
                        request,
                        new Roster(world, request.name(), local.secret().worldSecret(proposal.nonce()), members),
                        nodes.indexOf(local.id()),
                        nodes,
                        Duration.ofMillis(Math.max(1, deadlineMillis - nowMillis())),
                        result,
                        () -> release.accept(world),
                        new CompletableFuture<>()),
                early.stream().filter(letter -> letter.world() == world).toList());
        early.clear();
    }

    @Override
    public void failed(Reason kind, String reason) {
        result.completeExceptionally(request.failure(kind, reason));
    }
}
