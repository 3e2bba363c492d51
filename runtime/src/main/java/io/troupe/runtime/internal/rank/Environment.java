package io.troupe.runtime.internal.rank;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.LinkProvider;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.progress.Clock;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.settings.Settings;

/**
 * What the ranks of one node share. The clock, the progress lock, the links, the control plane and the allocator are all
 * that a simulation replaces.
 *
 * @param supervisor the parent of the node's {@link WorldActor}s
 */
public record Environment(
        ActorSystem<?> system,
        Config config,
        Settings settings,
        Clock clock,
        Progress progress,
        LinkProvider links,
        ControlPlane control,
        Allocator allocator,
        MemoryBudget budget,
        int maxOffers,
        ActorRef<WorldActor.Spawn> supervisor) {
    /** Gives the memory whose size depends on a call's: scratch space, and copies of messages. */
    public interface Allocator {
        View allocate(Element element, long bytes);
    }
}
