package io.troupe.runtime.internal.cluster.join;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.protocol.Candidate;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.cluster.protocol.Proposal;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import io.troupe.runtime.internal.cluster.protocol.Standing.Absent;
import io.troupe.runtime.internal.cluster.protocol.Standing.Holding;
import io.troupe.runtime.internal.cluster.protocol.Standing.Joining;
import io.troupe.runtime.internal.cluster.protocol.Standing.Promised;
import io.troupe.runtime.internal.cluster.protocol.Standing.Proposing;
import io.troupe.runtime.internal.cluster.protocol.Standing.Refused;
import io.troupe.runtime.internal.cluster.protocol.Standing.Seeking;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in forming one world. It has no thread, socket or clock.
 *
 * <p>Each candidate tells the other members its standing when that changes, and asks for theirs at intervals, which
 * repairs any loss. Messages between two nodes must not overtake each other. When enough candidates are seeking and no
 * member holds the name, the lowest address among them coordinates a two-phase commit: it proposes, the others
 * promise, and it then holds the name, which the others take as the decision.
 *
 * <p>A candidate has one promise out at a time and ends with its first world, so it is never in two. If the coordinator
 * retracts or is lost, the others seek again. Some of them may have seen its decision already; their world then fails
 * to open, because it waits for every rank.
 */
public final class Rendezvous {
    /** How long a member that says nothing can delay a world by perhaps holding its name. */
    static final long SILENCE_MILLIS = 3000;

    /** How long a disagreement lasts before it is final, so that members who join together are all told of it. */
    static final long DISPUTE_MILLIS = 500;

    private static final long REFUSAL_KEPT_MILLIS = 10_000;
    private static final long LEAST_POLL_MILLIS = 200;
    private static final long SLOWEST_POLL_MILLIS = 1_500;
    private static final long POLL_MILLIS_PER_MEMBER = 30;
    private static final long NEVER = Long.MAX_VALUE;

    /** The node around a rendezvous. It is told of one outcome, once, and must not call back while being told. */
    public interface Host {
        long nowMillis();

        void send(NodeId to, Standing standing, boolean answerWanted);

        Proposal propose(List<Long> tickets);

        void formed(Proposal proposal, List<Candidate> ranks);

        void failed(Reason kind, String reason);
    }

    /** What a candidate does when a world of its name is open without it. */
    public enum IfNameInUse {
        WAIT,
        FAIL
    }

    private record Draft(NodeId coordinator, Proposal proposal, List<Candidate> ranks) {}

    private final Candidate self;
    private final Duration timeout;
    private final long deadline;
    private final IfNameInUse ifNameInUse;
    private final Host host;
    private final Attendance attendance;
    private final long startedAt;
    private Standing standing;
    private @Nullable Draft draft;
    private long pollAt;
    private long refuseAt = NEVER;

    /** {@code deadline} is on the host's clock; {@code timeout} is the setting that it comes from. */
    public Rendezvous(
            Candidate self, Duration timeout, long deadline, IfNameInUse ifNameInUse, ClusterView view, Host host) {
        this.self = self;
        this.timeout = timeout;
        this.deadline = deadline;
        this.ifNameInUse = ifNameInUse;
        this.host = host;
        this.attendance = new Attendance(self, view);
        this.standing = new Seeking(self);
        this.startedAt = host.nowMillis();
        this.pollAt = startedAt;
    }

    public Standing standing() {
        return standing;
    }

    /** Whether {@link #onTick} has anything left to do. */
    public boolean needsTicks() {
        return standing instanceof Joining || standing instanceof Refused;
    }

    /** Called once at the start, then several times a second. */
    public void onTick() {
        long now = host.nowMillis();
        if (standing instanceof Refused && now - refuseAt >= REFUSAL_KEPT_MILLIS) {
            standing = new Absent();
        }
        if (standing instanceof Joining && now >= pollAt) {
            List<NodeId> others = attendance.otherMembers();
            others.forEach(this::ask);
            // A join that drags on may be short of processor time, which polls would only take more of.
            long least = Math.max(LEAST_POLL_MILLIS, Math.min((now - startedAt) / 8, SLOWEST_POLL_MILLIS));
            pollAt = now + Math.max(least, POLL_MILLIS_PER_MEMBER * others.size());
        }
        advance();
        if (now >= deadline) {
            abandon(
                    Reason.TIMEOUT,
                    "after " + Keys.seconds(timeout) + " (troupe.join-timeout), " + attendance.report());
        }
    }

    public void onStanding(NodeId from, Standing theirs, boolean answerWanted) {
        attendance.heard(from, theirs);
        if (answerWanted) {
            host.send(from, standing, false);
        }
        advance();
    }

    public void onView(ClusterView view) {
        ClusterView before = attendance.view();
        attendance.see(view);
        attendance.otherMembers().stream().filter(node -> !before.reaches(node)).forEach(this::ask);
        advance();
    }

    /** Asks a node for its standing without waiting for the next round. */
    public void ask(NodeId node) {
        if (standing instanceof Joining) {
            host.send(node, standing, true);
        }
    }

    /** Fails the join if it is undecided. */
    public void abandon(Reason kind, String reason) {
        if (standing instanceof Joining) {
            become(new Absent());
            host.failed(kind, reason);
        }
    }

    /** The world has closed or broken, so its name is free. */
    public void release(long world) {
        if (standing.equals(new Holding(world))) {
            become(new Absent());
        }
    }

    private void advance() {
        Standing before;
        do {
            before = standing;
            if (standing instanceof Seeking) {
                seek();
            } else if (standing instanceof Proposing && draft != null) {
                collectPromises(draft);
            } else if (standing instanceof Promised && draft != null) {
                awaitDecision(draft);
            }
        } while (!standing.equals(before));
    }

    private void seek() {
        Optional<String> obstacle = refusal().or(this::earlierClaim).or(this::nameInUse);
        if (obstacle.isPresent()) {
            abandon(Reason.MISMATCH, obstacle.get());
        } else if (attendance.view().members().contains(self.node()) && !promise() && !dispute()) {
            propose();
        }
    }

    private Optional<String> refusal() {
        return attendance
                .all(Refused.class)
                .filter(refused -> refused.tickets().contains(self.ticket()))
                .map(Refused::reason)
                .findFirst();
    }

    private Optional<String> earlierClaim() {
        return attendance
                .all(Joining.class)
                .map(Joining::candidate)
                .filter(other -> other.claimsSameRankAs(self) && Candidate.FIRST_COME.compare(other, self) < 0)
                .map(other -> other.node() + " has already claimed rank " + self.rank())
                .findFirst();
    }

    private Optional<String> nameInUse() {
        return ifNameInUse == IfNameInUse.FAIL ? attendance.nameInUse() : Optional.empty();
    }

    private boolean promise() {
        for (Proposing offer : attendance.all(Proposing.class).toList()) {
            Proposal proposal = offer.proposal();
            Optional<List<Candidate>> ranks = attendance.candidates(proposal.tickets());
            if (proposal.tickets().contains(self.ticket()) && ranks.isPresent()) {
                draft = new Draft(offer.candidate().node(), proposal, ranks.get());
                become(new Promised(self, proposal.world()));
                return true;
            }
        }
        return false;
    }

    private boolean dispute() {
        Optional<String> disagreement = attendance.disagreement();
        long now = host.nowMillis();
        refuseAt = disagreement.isEmpty() ? NEVER : Math.min(refuseAt, now + DISPUTE_MILLIS);
        if (disagreement.isPresent() && (now >= refuseAt || now >= deadline)) {
            become(new Refused(
                    disagreement.get(), seekers().map(Candidate::ticket).toList()));
            host.failed(Reason.MISMATCH, disagreement.get());
        }
        return disagreement.isPresent();
    }

    private void propose() {
        boolean contested = attendance
                .all(Standing.class)
                .anyMatch(other -> other instanceof Holding || other instanceof Proposing || other instanceof Promised);
        if (contested || (host.nowMillis() - startedAt < SILENCE_MILLIS && !attendance.allAnswered())) {
            return;
        }
        Casting.of(Stream.concat(Stream.of(self), seekers()).toList(), self.size())
                .filter(this::coordinates)
                .ifPresent(ranks -> {
                    Proposal proposal =
                            host.propose(ranks.stream().map(Candidate::ticket).toList());
                    draft = new Draft(self.node(), proposal, ranks);
                    become(new Proposing(self, proposal));
                });
    }

    private boolean coordinates(List<Candidate> ranks) {
        return ranks.stream().min(Comparator.comparing(Candidate::node)).equals(Optional.of(self));
    }

    private void collectPromises(Draft mine) {
        boolean allPromised = true;
        for (Candidate rank : mine.ranks()) {
            Standing theirs = attendance.of(rank.node());
            if (rank.equals(self)
                    || theirs.equals(new Promised(rank, mine.proposal().world()))) {
                continue;
            }
            if (!theirs.equals(new Seeking(rank)) || !attendance.view().reaches(rank.node())) {
                become(new Seeking(self));
                return;
            }
            allPromised = false;
        }
        if (allPromised) {
            form(mine);
        }
    }

    private void awaitDecision(Draft promised) {
        Standing coordinator = attendance.of(promised.coordinator());
        if (coordinator.equals(new Holding(promised.proposal().world()))) {
            form(promised);
        } else if (!(coordinator instanceof Proposing still && still.proposal().equals(promised.proposal()))) {
            become(new Seeking(self));
        }
    }

    private void form(Draft decided) {
        become(new Holding(decided.proposal().world()));
        host.formed(decided.proposal(), decided.ranks());
    }

    private Stream<Candidate> seekers() {
        return attendance.all(Seeking.class).map(Seeking::candidate);
    }

    private void become(Standing next) {
        standing = next;
        attendance.interested().forEach(node -> host.send(node, next, false));
    }
}
