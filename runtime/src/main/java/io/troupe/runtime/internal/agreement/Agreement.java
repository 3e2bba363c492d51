package io.troupe.runtime.internal.agreement;

import io.troupe.runtime.internal.agreement.Ballot.Proposal;
import io.troupe.runtime.internal.agreement.Ballot.Vote;
import io.troupe.runtime.internal.agreement.Decision.Obstacle;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a uniform consensus among members that may stop at any moment. It has no thread or clock.
 *
 * <p>A member is <em>gone</em> once it has the cluster's verdict or has said that it is out; a broken link is not
 * enough. The <em>coordinator</em> is the lowest member that is not gone. It gathers the votes of all who are not gone,
 * proposes a decision, and announces it when all of them have adopted it. So if anyone has decided, every member still
 * present holds that proposal, and a later coordinator repeats it. It takes 5 (p - 1) messages if nobody stops.
 *
 * <p>Ballots between members that are present arrive in order. A member keeps none before it enters or after it has
 * decided, so whoever waits asks again at each tick.
 */
final class Agreement {
    /** What a member can do and see. */
    interface Surroundings {
        void send(int member, Ballot ballot);

        /** Whether the cluster has given its verdict. Once true, always true. */
        boolean isRemoved(int member);

        /** Whether a verdict, or the member's return, is to be expected. */
        boolean isUnreachable(int member);

        boolean isLost(int member);
    }

    private final int self;
    private final int size;
    private final boolean shrinks;
    private final boolean flag;
    private final Surroundings around;
    private final BitSet out = new BitSet();
    private final Map<Integer, Vote> votes = new TreeMap<>();
    private final BitSet adopters = new BitSet();

    private long patienceTicks;
    private int coordinator = -1;
    private @Nullable Proposal adopted;
    private @Nullable Decision decision;

    /** @param patienceTicks how long a member that closed or was lost, yet is reachable, has to get a verdict */
    Agreement(int self, int size, boolean shrinks, boolean flag, long patienceTicks, Surroundings around) {
        this.self = self;
        this.size = size;
        this.shrinks = shrinks;
        this.flag = flag;
        this.patienceTicks = patienceTicks;
        this.around = around;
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
            around.send(from, new Ballot.Adopted());
        } else if (from == coordinator) {
            around.send(from, vote());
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
                .filter(member -> member != self && !around.isUnreachable(member))
                .forEach(member -> around.send(member, ballot));
    }

    private Vote vote() {
        return new Vote(shrinks, flag, members().filter(around::isLost).boxed().toList(), adopted);
    }

    private boolean hasProposed() {
        return adopted != null && adopted.coordinator() == self;
    }

    private List<Integer> silent() {
        return others().filter(member -> hasProposed() ? !adopters.get(member) : !votes.containsKey(member))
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
        // A member that is cut off has lost all the others in turn, so the blame goes to the one that most have lost.
        Optional<Integer> blamed = doubtful()
                .boxed()
                .max(Comparator.comparingLong(member -> witnesses(member).count()));
        if (blamed.isEmpty()) {
            return decide(Obstacle.NONE, -1, -1);
        }
        if (patienceTicks > 0 || members().anyMatch(around::isUnreachable)) {
            return Optional.empty();
        }
        int culprit = blamed.get();
        return out.get(culprit)
                ? decide(Obstacle.CLOSED, culprit, -1)
                : decide(
                        Obstacle.CUT_OFF,
                        culprit,
                        witnesses(culprit).findFirst().orElseThrow());
    }

    private Optional<Decision> decide(Obstacle obstacle, int culprit, int witness) {
        boolean all = votes.values().stream().allMatch(Vote::flag);
        List<Integer> dropped = members().filter(around::isRemoved).boxed().toList();
        return Optional.of(new Decision(all, dropped, obstacle, culprit, witness));
    }

    /** Those that can be neither dropped nor counted on. */
    private IntStream doubtful() {
        return members()
                .filter(member -> !around.isRemoved(member))
                .filter(member -> out.get(member)
                        || (shrinks && witnesses(member).findAny().isPresent()));
    }

    private Stream<Integer> witnesses(int lost) {
        return votes.entrySet().stream()
                .filter(vote -> vote.getValue().lost().contains(lost) && !around.isRemoved(vote.getKey()))
                .map(Map.Entry::getKey);
    }

    private void tellOthers(Ballot ballot) {
        others().forEach(member -> around.send(member, ballot));
    }

    private boolean isGone(int member) {
        return out.get(member) || around.isRemoved(member);
    }

    private IntStream others() {
        return members().filter(member -> member != self && !isGone(member));
    }

    private IntStream members() {
        return IntStream.range(0, size);
    }
}
