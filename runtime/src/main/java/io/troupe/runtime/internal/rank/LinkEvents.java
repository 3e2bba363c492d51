package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkListener;

/** Takes what the maker of links says, on any thread, to a rank's actor. */
record LinkEvents(LocalRank rank) implements LinkListener {
    @Override
    public void linked(int peer, Link link) {
        rank.actor().post(new WorldActor.Linked(peer, link));
    }

    @Override
    public void resumed(int peer, Connection connection) {
        rank.actor().post(new WorldActor.Resumed(peer, connection));
    }

    @Override
    public void interrupted(int peer, boolean ended) {
        rank.actor().post(new WorldActor.Interrupted(peer, ended));
    }

    @Override
    public void failed(int peer, LinkFailure failure) {
        rank.actor().post(new WorldActor.LinkFailed(peer, failure));
    }

    @Override
    public void failedLocally(Throwable cause) {
        rank.progress().execute(() -> rank.onFailure(cause));
    }

    @Override
    public void wake() {
        rank.progress().execute(() -> {});
    }
}
