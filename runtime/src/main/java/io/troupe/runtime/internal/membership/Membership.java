package io.troupe.runtime.internal.membership;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.join.Directory;
import io.troupe.runtime.internal.join.Terms;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Heartbeat;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.rank.Environment;
import io.troupe.runtime.internal.settings.Keys;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's membership of an elastic loop: it gives the loop one world after another, of whoever can work together. It has
 * no thread, socket or clock.
 *
 * <p>Members exchange {@link Heartbeat}s. Each follows the most senior member that it hears, and a leader invites its
 * followers to a new world whenever they change. There is no vote and no verdict: the loop is right in any world, so all that
 * matters here is that every member is soon in one that works. A member that the leader cannot take, because it does not
 * hear some other follower, is refused and forms a group of its own.
 */
public final class Membership {

    /** What a membership asks of its node. */
    public interface Host {
        void open(Heartbeat.Invitation invitation);

        /** These members are alive, and about to leave. */
        void onRetiring(Set<NodeId> members);

        /** The membership is over. With a {@code failure}, so is the loop. */
        void end(Reason reason, String why, ControlMessage.@Nullable LoopFailure failure);
    }

    private static final Comparator<Heartbeat.Standing> BY_SENIORITY =
            Comparator.comparingLong(Heartbeat.Standing::seniority).thenComparingLong(Heartbeat.Standing::ticket);
    private static final long REMEMBERED_NANOS = TimeUnit.HOURS.toNanos(1);

    public final long ticket;

    private final MembershipRequest request;
    private final List<Candidate.Term> terms;
    private final Member self;
    private final ControlPlane control;
    private final Timing timing;
    private final Host host;
    private final Strangers strangers;
    private final Admission admission;
    private final Leadership leadership;
    private final Map<NodeId, Acquaintance> known = new LinkedHashMap<>();

    /** The leaders whose groups have refused this member, and when. */
    private final Map<Long, Long> refusals = new HashMap<>();

    /** This member's own time, which stands still while its process does. So a pause here makes no other seem silent. */
    private long nowNanos;

    private long nodeNanos;
    private long wokeNanos = Acquaintance.NEVER;

    private long seniority = Long.MAX_VALUE;
    private long generation;
    private long leader;
    private boolean retires;
    private Set<NodeId> retiring = Set.of();

    /* The last world that it opened. */
    private long world;
    private long inviter;
    private Set<NodeId> roster = Set.of();
    private boolean spent = true;

    public Membership(
            MembershipRequest request,
            List<Candidate.Term> nodeTerms,
            Environment environment,
            Directory directory,
            RandomGenerator random,
            Host host) {
        this.request = request;
        this.timing = new Timing(environment.settings().leaveBehindAfter().toNanos());
        Candidate.Term patience = new Candidate.Term(
                "troupe.leave-behind-after", Keys.seconds(environment.settings().leaveBehindAfter()));
        this.terms = Stream.of(nodeTerms, List.of(patience), request.terms())
                .flatMap(List::stream)
                .toList();
        this.control = environment.control();
        this.self = new Member(control.self(), environment.links().endpoint());
        this.host = host;
        this.ticket = random.nextLong() | 1;
        this.leader = ticket;
        this.nodeNanos = environment.clock().nanos();
        this.strangers = new Strangers(self.node(), directory, request.seeds(), timing);
        this.admission = new Admission(request, environment.settings().joinTimeout(), timing, strangers);
        this.leadership = new Leadership(ticket, random);
    }

    public long step() {
        return request.step().getAsLong();
    }

    /** The members that it hears. */
    public List<NodeId> peers() {
        return alive().stream().map(member -> member.node).toList();
    }

    /** Comes before each event. */
    public void setTime(long nanos) {
        long passed = nanos - nodeNanos;
        nodeNanos = nanos;
        nowNanos += Math.max(1, Math.min(passed, timing.beat()));
        if (passed > timing.settling()) {
            wokeNanos = nowNanos;
        }
    }

    public void onHeartbeat(Heartbeat heartbeat) {
        Acquaintance member = known.get(heartbeat.from());
        boolean isNew = member == null || member.ticket != heartbeat.standing().ticket();
        if (isNew && heartbeat.terms().isEmpty()) {
            strangers.onMentioned(heartbeat.from(), nowNanos);
            return;
        }
        if (isNew && refuses(heartbeat)) {
            return;
        }
        if (member == null || isNew) {
            forgetAddressOf(heartbeat.from());
            member = new Acquaintance(heartbeat, timing, request.fixed());
            known.put(member.node, member);
        }
        admission.onHeartbeat(heartbeat, nowNanos);
        if (member.onHeartbeat(heartbeat, ticket, nowNanos)) {
            member.regard().ifPresent(regard -> {
                regard.others().forEach(node -> strangers.onMentioned(node, nowNanos));
                if (regard.refuses() && step() >= 0) {
                    refusals.putIfAbsent(heartbeat.standing().leader(), nowNanos);
                }
            });
            advance();
        }
    }

    /** Of two members that differ, one without state gives up, unless it is the only one that may begin the loop. */
    private boolean refuses(Heartbeat heartbeat) {
        Optional<String> difference = Terms.disagreement(
                Candidate.of(self, terms), Candidate.of(heartbeat.standing().member(), heartbeat.terms()));
        if (difference.isPresent()) {
            strangers.onAnswer(heartbeat.from());
            if (heartbeat.asks()) {
                control.send(heartbeat.from(), heartbeat(false, terms, 0, null));
            }
            if (step() < 0 && (heartbeat.step() >= 0 || heartbeat.standing().quorum() != Admission.NO_QUORUM)) {
                host.end(Reason.MISMATCH, difference.get(), null);
            }
        }
        return difference.isPresent();
    }

    public void onNoMember(ControlMessage.NoMember answer) {
        Acquaintance member = known.get(answer.from());
        ControlMessage.LoopFailure failure = answer.failure();
        if (failure != null && member != null && member.ticket == answer.ticket()) {
            host.end(failure.reason(), failure.text(), failure);
            return;
        }
        // A farewell is repeated, perhaps after its node has joined again.
        if (!answer.asks() || (member != null && member.ticket == answer.ticket())) {
            forgetAddressOf(answer.from());
        }
        strangers.onAnswer(answer.from());
        admission.onNoMember(answer);
        advance();
    }

    /** Two nodes cannot listen at one address, so the earlier one is gone. */
    private void forgetAddressOf(NodeId node) {
        known.keySet().removeIf(other -> Strangers.shareAddress(node, other));
    }

    public void onRemoved(Set<NodeId> nodes) {
        known.keySet().removeIf(nodes::contains);
    }

    public void onDoubt(NodeId node, boolean cannotConnect) {
        Optional.ofNullable(known.get(node)).ifPresent(member -> member.doubt(cannotConnect, nowNanos));
        advance();
    }

    public void onSpent(long spentWorld) {
        spent |= spentWorld == world;
        advance();
    }

    /** It stays in its world while the others get their next ready. If that world breaks or a member of it falls silent, it goes on alone. */
    public void retire() {
        retires = true;
        advance();
    }

    /** Does whatever has become due. */
    public void advance() {
        forgetTheLongSilent();
        List<Acquaintance> alive = alive();
        Optional<Admission.Refusal> refusal = step() < 0
                ? admission.refusal(
                        alive.size() + 1, known.values().stream().anyMatch(Acquaintance::hasState), nowNanos)
                : Optional.empty();
        if (refusal.isPresent()) {
            host.end(refusal.get().reason(), refusal.get().why(), null);
            return;
        }
        refusals.values().removeIf(since -> nowNanos - since >= 3 * timing.silence());
        Heartbeat.Standing own = standing();
        noteRetiring(alive);
        List<Acquaintance> staying = alive.stream()
                .filter(member -> !retires && !member.standing().retires())
                .toList();
        Optional<Acquaintance> senior = staying.stream()
                .filter(member -> BY_SENIORITY.compare(member.standing(), own) < 0)
                .filter(member -> !refusals.containsKey(member.standing().leader()))
                .findFirst();
        leader = senior.map(member -> member.ticket).orElse(ticket);
        senior.ifPresentOrElse(this::follow, () -> lead(staying));
        sendHeartbeats(alive);
    }

    private void noteRetiring(List<Acquaintance> alive) {
        Set<NodeId> now = alive.stream()
                .filter(member -> member.standing().retires())
                .map(member -> member.node)
                .collect(Collectors.toUnmodifiableSet());
        if (!now.equals(retiring)) {
            retiring = now;
            host.onRetiring(now);
        }
    }

    private void forgetTheLongSilent() {
        known.values().forEach(member -> member.updateAlive(nowNanos));
        known.values().removeIf(member -> nowNanos - member.heardNanos >= REMEMBERED_NANOS);
        while (known.size() > 2 * MembershipRequest.MAX_MEMBERS) {
            known.remove(Collections.min(known.values(), Comparator.comparingLong(member -> member.heardNanos)).node);
        }
    }

    /** The most senior first. */
    private List<Acquaintance> alive() {
        return known.values().stream()
                .filter(Acquaintance::isAlive)
                .sorted(Comparator.comparing(Acquaintance::standing, BY_SENIORITY))
                .toList();
    }

    private void follow(Acquaintance senior) {
        noteWaiting(member -> member.standing().leader() == ticket);
        senior.regard()
                .map(Heartbeat.Regard::invitation)
                .filter(invitation -> invitation.generation() > senior.opened
                        && invitation.members().contains(self))
                .ifPresent(invitation -> {
                    senior.opened = invitation.generation();
                    open(invitation, senior.ticket);
                });
    }

    private void lead(List<Acquaintance> alive) {
        // Taking the first members of another group to be heard would break its world for the rest.
        List<Acquaintance> chosen = leadership.choose(alive.stream()
                .filter(member -> !member.isDoubted())
                .filter(member -> !member.hasState() || roster.contains(member.node) || member.hasSettled(nowNanos))
                .toList());
        Set<Acquaintance> taken = Set.copyOf(chosen);
        noteWaiting(member -> !taken.contains(member));
        boolean awaitsAnother = alive.stream()
                .filter(member -> !taken.contains(member) && !member.hasWaitedInVain(nowNanos))
                .anyMatch(member -> roster.contains(member.node));
        // After a pause its links are closed, though the others may well be there.
        boolean justWoke = nowNanos - wokeNanos < timing.settling() && chosen.size() + 1 < roster.size();
        int quorum = chosen.stream()
                .mapToInt(member -> member.standing().quorum())
                .reduce(standing().quorum(), Math::min);
        boolean stands = !spent && (retires ? hearsItsWorld() : inviter == ticket && leadership.stands(chosen));
        if (!stands && !awaitsAnother && !justWoke && chosen.size() + 1 >= quorum) {
            open(leadership.invite(generation + 1, self, chosen), ticket);
        }
    }

    private boolean hearsItsWorld() {
        return peers().containsAll(roster.stream()
                .filter(node -> !node.equals(self.node()))
                .toList());
    }

    private void noteWaiting(Predicate<Acquaintance> waits) {
        for (Acquaintance member : known.values()) {
            if (!member.isAlive() || !waits.test(member)) {
                member.waitingSinceNanos = Acquaintance.NEVER;
            } else if (member.waitingSinceNanos == Acquaintance.NEVER) {
                member.waitingSinceNanos = nowNanos;
            }
        }
    }

    private void open(Heartbeat.Invitation invitation, long from) {
        generation = Math.max(generation, invitation.generation());
        seniority = seniority == Long.MAX_VALUE ? invitation.generation() : seniority;
        world = invitation.world();
        inviter = from;
        roster = invitation.members().stream().map(Member::node).collect(Collectors.toSet());
        spent = false;
        host.open(invitation);
    }

    private void sendHeartbeats(List<Acquaintance> alive) {
        List<Long> tickets = alive.stream().map(member -> member.ticket).toList();
        List<NodeId> nodes = alive.stream().map(member -> member.node).toList();
        Heartbeat.Standing standing = standing();
        for (Acquaintance member : known.values()) {
            boolean follows = member.standing().leader() == ticket && !retires;
            Heartbeat.Regard regard = new Heartbeat.Regard(
                    member.ticket,
                    follows && member.hasWaitedInVain(nowNanos),
                    member.opened,
                    spent || inviter != member.ticket,
                    member.ticket == leader ? tickets : List.of(),
                    roster.contains(member.node) ? List.of() : nodes,
                    leader == ticket && inviter == ticket ? leadership.invitationFor(member) : null);
            boolean asks = member.isUnconfirmed(nowNanos);
            Heartbeat heartbeat = new Heartbeat(
                    request.name(),
                    standing,
                    step(),
                    nowNanos,
                    asks,
                    asks ? terms : List.of(),
                    member.last.sentNanos(),
                    regard);
            if (member.takes(heartbeat)) {
                control.send(member.node, heartbeat);
            }
        }
        Set<String> addresses = known.keySet().stream().map(NodeId::toString).collect(Collectors.toSet());
        for (NodeId node : strangers.due(step() < 0, addresses, nowNanos, nodeNanos)) {
            control.send(node, heartbeat(true, terms, 0, null));
        }
    }

    private Heartbeat heartbeat(
            boolean asks, List<Candidate.Term> told, long echoNanos, Heartbeat.@Nullable Regard regard) {
        return new Heartbeat(request.name(), standing(), step(), nowNanos, asks, told, echoNanos, regard);
    }

    private Heartbeat.Standing standing() {
        return new Heartbeat.Standing(
                self,
                ticket,
                seniority,
                step() >= 0 ? 1 : admission.quorum(nowNanos),
                step() > 0 || admission.hasBegun(),
                retires,
                leader);
    }
}
