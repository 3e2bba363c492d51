package io.troupe.collectives.internal.elastic;

import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.protocol.NodeId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A checked wish to join a loop.
 *
 * @param size as {@link MembershipRequest#size}
 * @param fixed as {@link MembershipRequest#fixed}
 * @param seeds as {@link MembershipRequest#seeds}
 */
public record LoopSpec(
        String name,
        int size,
        boolean fixed,
        int shards,
        LoopState state,
        Optional<Path> checkpoint,
        Duration checkpointInterval,
        Supplier<Optional<List<NodeId>>> seeds) {

    public static final Supplier<Optional<List<NodeId>>> NO_SEEDS = () -> Optional.of(List.of());

    public LoopSpec {
        MembershipRequest.check(name, size);
    }
}
