package io.troupe.runtime.internal.cluster;

import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.roster.Roster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A world that its members have agreed on, and that this node has yet to open.
 *
 * @param nodes in rank order
 * @param timeLeft of the join's timeout
 * @param releaseName frees the name for another world; any thread may call it, more than once
 * @param stopped completed when the world's actor stops
 */
record Formation(
        JoinRequest request,
        Roster roster,
        int rank,
        List<NodeId> nodes,
        Duration timeLeft,
        CompletableFuture<Seat> result,
        Runnable releaseName,
        CompletableFuture<Void> stopped) {}
