package io.troupe.runner.job;

import io.troupe.runner.job.RankFailure.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Judges a job from the histories of its ranks: whether it can go on, and who is to blame. It does no I/O. */
final class JobState {
    private final List<RankHistory> ranks = new ArrayList<>();
    private final int size;
    private final JobSpec.OnLoss onLoss;

    JobState(int size, JobSpec.OnLoss onLoss) {
        this.size = size;
        this.onLoss = onLoss;
        IntStream.range(0, size).forEach(rank -> add());
    }

    /** Returns the number of a new rank. */
    int add() {
        ranks.add(new RankHistory(ranks.size()));
        return ranks.size() - 1;
    }

    RankHistory rank(int rank) {
        return ranks.get(rank);
    }

    List<RankHistory> running() {
        return ranks.stream().filter(RankHistory::running).toList();
    }

    /** Whether any rank has called {@code Troupe.init()}. */
    boolean usesTroupe() {
        return ranks.stream().anyMatch(rank -> rank.address().isPresent());
    }

    /** Whether ranks wait for a world that cannot form, as one of them has ended without joining it. */
    boolean cannotForm() {
        if (onLoss == JobSpec.OnLoss.REPLACE) {
            // Only the first ranks can begin a loop.
            return usesTroupe()
                    && ranks.stream().noneMatch(RankHistory::joined)
                    && ranks.stream().limit(size).noneMatch(RankHistory::running);
        }
        return usesTroupe() && ranks.stream().anyMatch(rank -> !rank.running() && !rank.joined());
    }

    /** Whether an elastic job's loop has ended well, so that any rank still running has come too late for it. */
    boolean isOver() {
        return onLoss == JobSpec.OnLoss.REPLACE
                && hasFinisher()
                && running().stream().noneMatch(RankHistory::joined);
    }

    private boolean hasFinisher() {
        return ranks.stream().anyMatch(rank -> rank.joined() && rank.succeeded());
    }

    /** Whether the rank has died, in an elastic job that has work left for another. */
    boolean needsReplacing(RankHistory rank) {
        return onLoss == JobSpec.OnLoss.REPLACE
                && !mustEnd()
                && !isOver()
                && !rank.couldNotStart()
                && rank.failure(true)
                        .filter(failure -> failure.kind() == Kind.DIED)
                        .isPresent();
    }

    /** A replacement that cannot join, perhaps because the loop has ended, is no reason to end the others. */
    private boolean isForgiven(RankFailure failure) {
        return switch (onLoss) {
            case END -> false;
            case KEEP_GOING -> failure.kind() == Kind.DIED;
            case REPLACE ->
                failure.kind() == Kind.DIED
                        || (!rank(failure.rank()).joined()
                                && (failure.rank() >= size || failure.kind() == Kind.PEER_FAILED));
        };
    }

    /** The first cause, and then the rest. */
    List<RankFailure> failures() {
        boolean awaited = usesTroupe();
        return ranks.stream()
                .flatMap(rank -> rank.failure(awaited).stream())
                .sorted(RankFailure.BY_BLAME)
                .toList();
    }

    /** Whether the ranks that are still running have to be ended. */
    boolean mustEnd() {
        return cannotForm()
                || failures().stream()
                        .anyMatch(failure -> onLoss == JobSpec.OnLoss.KEEP_GOING
                                ? failure.kind() == Kind.USAGE
                                : !isForgiven(failure));
    }

    /**
     * The failure that gives a finished job its status. With {@code --keep-going} or {@code --elastic}, ranks that died are forgiven if
     * some rank finished and none failed in another way.
     */
    Optional<RankFailure> blame() {
        List<RankFailure> failures = failures();
        boolean survived = !mustEnd()
                && ranks.stream().anyMatch(RankHistory::succeeded)
                && failures.stream().allMatch(this::isForgiven);
        // An elastic job is not ended by the deaths that it has made good.
        Optional<RankFailure> unforgiven = failures.stream()
                .filter(failure -> onLoss == JobSpec.OnLoss.REPLACE && !isForgiven(failure))
                .findFirst();
        return survived
                ? Optional.empty()
                : unforgiven.or(() -> failures.stream().findFirst());
    }
}
