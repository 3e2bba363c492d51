package io.troupe.runtime.internal.rank;

/** An actor of one rank. If it throws, its rank leaves the world. */
@SuppressWarnings("ExtendsObject") // As in ProgressActor.
public abstract class RankActor<C extends Object & LocalCommand> extends ProgressActor<C> {

    private final LocalRank rank;

    protected RankActor(LocalRank rank) {
        super(rank.progress());
        this.rank = rank;
    }

    @Override
    protected final void onThrown(Throwable thrown) {
        rank.onFailure(thrown);
    }

    @Override
    protected final void onStopped() {
        rank.onActorStopped(this);
    }
}
