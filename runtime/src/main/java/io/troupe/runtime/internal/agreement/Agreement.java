package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.internal.protocol.Ballot;
import io.troupe.runtime.internal.protocol.Ballot.Proposal;
import io.troupe.runtime.internal.protocol.Ballot.Vote;
import io.troupe.runtime.internal.protocol.Decision;
import io.troupe.runtime.internal.protocol.Decision.Obstacle;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a uniform consensus among members that may stop at any moment. It has no thread or clock.
 *
 * <p>A member is <em>gone</em> once it is removed, has departed or has said that it is out. Being lost is not
 * enough. The <em>coordinator</em> is the lowest member that is not gone. It gathers the votes of all who are not gone,
 * proposes a decision, and announces it when all of them have adopted it. So if anyone has decided, every member still
 * present holds that proposal, and a later coordinator repeats it. It takes 5 (p - 1) messages if nobody stops.
 *
 * <p>Ballots between members that are present arrive in order. A member keeps none before it enters or after it has
 * decided, so whoever waits asks again at each tick.
 */
final class Agreement {
    /** What a member can do and see. */
    interface Membership {
        void send(int member, Ballot ballot);

        /** Once true, always true. */
        boolean isRemoved(int member);

        boolean hasDeparted(int member);

        /** Whether a verdict, or the member's return, is to be expected. */
        boolean isUnreachable(int member);

        boolean isLost(int member);
    }

    private final int self;
    private final int size;
    private final boolean shrinks;
    private final boolean flag;
    private final Membership members;
    private final BitSet out = new BitSet();
    private final Map<Integer, Vote> votes = new TreeMap<>();
    private final BitSet adopters = new BitSet();

    private long patienceTicks;
    private int coordinator = -1;
    private @Nullable Proposal adopted;
    private @Nullable Decision decision;

    /** @param patienceTicks how long a member that has closed has to be removed */
    Agreement(int self, int size, boolean shrinks, boolean flag, long patienceTicks, Membership members) {
        this.self = self;
        this.size = size;
        this.shrinks = shrinks;
        this.flag = flag;
        this.patienceTicks = patienceTicks;
        this.members = members;
    }

    @Nullable
    Decision decision() {
        return decision;
    }

    void onBallot(int from, Ballot ballot) {
        if (decision != null || isGone(from)) {
            return;
        }
        if (ballot instanceof Ballot.Decided decided) {
            decision = decided.decision();
        } else if (ballot instanceof Ballot.Out) {
            out.set(from);
        } else if (ballot instanceof Vote vote) {
            votes.put(from, vote);
        } else if (ballot instanceof Ballot.Adopted) {
            adopters.set(from);
        } else if (ballot instanceof Proposal proposal) {
            adopted = proposal;
            members.send(from, new Ballot.Adopted());
        } else if (from == coordinator) {
            members.send(from, vote());
        }
        advance();
    }

    void onTick() {
        if (decision == null) {
            if (coordinator == self && silent().isEmpty()) {
                patienceTicks--;
            }
            ask();
            advance();
        }
    }

    /** Does whatever has become due: on entering, and after a verdict. */
    void advance() {
        if (decision != null) {
            return;
        }
        int lowest = Math.min(self, others().findFirst().orElse(self));
        if (lowest != coordinator) {
            coordinator = lowest;
            ask();
        }
        if (coordinator != self) {
            return;
        }
        if (!hasProposed() && silent().isEmpty()) {
            votes.put(self, vote());
            inherited().or(this::fresh).ifPresent(proposed -> {
                adopted = new Proposal(self, proposed);
                tellOthers(adopted);
            });
        }
        if (adopted != null && hasProposed() && silent().isEmpty()) {
            decision = adopted.decision();
            tellOthers(new Ballot.Decided(decision));
        }
    }

    /** The members that this one needs to hear from, or to hear a verdict on. */
    List<Integer> waitingFor() {
        if (coordinator != self) {
            return List.of(coordinator);
        }
        List<Integer> silent = silent();
        return silent.isEmpty() ? doubtful().boxed().toList() : silent;
    }

    private void ask() {
        Ballot ballot = coordinator == self ? new Ballot.Query() : vote();
        waitingFor().stream()
                .filter(member -> member != self && !members.isUnreachable(member))
                .forEach(member -> members.send(member, ballot));
    }

    private Vote vote() {
        return new Vote(shrinks, flag, adopted);
    }

    private boolean hasProposed() {
        return adopted != null && adopted.coordinator() == self;
    }

    private List<Integer> silent() {
        return others().filter(member ->
                        members.isLost(member) || (hasProposed() ? !adopters.get(member) : !votes.containsKey(member)))
                .boxed()
                .toList();
    }

    private Optional<Decision> inherited() {
        return votes.values().stream()
                .flatMap(vote -> Stream.ofNullable(vote.adopted()))
                .max(Comparator.comparingInt(Proposal::coordinator))
                .map(Proposal::decision);
    }

    /** Empty while a verdict that would remove an obstacle may still come. */
    private Optional<Decision> fresh() {
        for (Map.Entry<Integer, Vote> vote : votes.entrySet()) {
            if (vote.getValue().shrinks() != shrinks) {
                int other = vote.getKey();
                return decide(Obstacle.MISMATCH, shrinks ? self : other, shrinks ? other : self);
            }
        }
        OptionalInt closed = doubtful().findFirst();
        if (closed.isEmpty()) {
            return decide(Obstacle.NONE, -1, -1);
        }
        return patienceTicks > 0 || all().anyMatch(members::isUnreachable)
                ? Optional.empty()
                : decide(Obstacle.CLOSED, closed.getAsInt(), -1);
    }

    private Optional<Decision> decide(Obstacle obstacle, int culprit, int witness) {
        boolean flags = votes.values().stream().allMatch(Vote::flag);
        List<Integer> dropped = all().filter(members::isRemoved).boxed().toList();
        return Optional.of(new Decision(flags, dropped, obstacle, culprit, witness));
    }

    /** Those that can be neither dropped nor counted on. */
    private IntStream doubtful() {
        return all().filter(member -> isGone(member) && !members.isRemoved(member));
    }

    private void tellOthers(Ballot ballot) {
        others().forEach(member -> members.send(member, ballot));
    }

    /** Whether it has said that it takes no part. */
    boolean hasClosed(int member) {
        return out.get(member) || members.hasDeparted(member);
    }

    private boolean isGone(int member) {
        return hasClosed(member) || members.isRemoved(member);
    }

    private IntStream others() {
        return all().filter(member -> member != self && !isGone(member));
    }

    private IntStream all() {
        return IntStream.range(0, size);
    }
}
