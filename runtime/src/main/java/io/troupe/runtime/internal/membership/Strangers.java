package io.troupe.runtime.internal.membership;

import io.troupe.runtime.internal.join.Applications;
import io.troupe.runtime.internal.join.Directory;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The nodes that may have a member which this one has not heard from: the seeds, the rest of the cluster, and those that
 * other members speak of. A node is known by its address, as a seed's has no more.
 */
final class Strangers {

    private static final class Stranger {
        long askedNanos = Acquaintance.NEVER;
        long sinceNanos;
        boolean answered;
    }

    private record Mention(NodeId node, long atNanos) {}

    private final NodeId self;
    private final Directory directory;
    private final Supplier<Optional<List<NodeId>>> seeds;
    private final Timing timing;
    private final Map<String, Stranger> strangers = new HashMap<>();
    private final Map<String, Mention> mentions = new LinkedHashMap<>();
    private long lookedUpNanos = Acquaintance.NEVER;

    Strangers(NodeId self, Directory directory, Supplier<Optional<List<NodeId>>> seeds, Timing timing) {
        this.self = self;
        this.directory = directory;
        this.seeds = seeds;
        this.timing = timing;
    }

    static boolean shareAddress(NodeId one, NodeId other) {
        return one.port() == other.port() && one.host().equals(other.host());
    }

    void onMentioned(NodeId node, long nowNanos) {
        mentions.put(node.toString(), new Mention(node, nowNanos));
    }

    /** The node has said whether it has a member. */
    void onAnswer(NodeId node) {
        Optional.ofNullable(strangers.get(node.toString())).ifPresent(stranger -> stranger.answered = true);
    }

    /**
     * The nodes to send a heartbeat to now.
     *
     * @param searching whether the member needs to find others, and does not only keep an eye out
     * @param known the addresses of the members that it sends heartbeats to anyway
     */
    List<NodeId> due(boolean searching, Set<String> known, long nowNanos, long nodeNanos) {
        mentions.values().removeIf(mention -> nowNanos - mention.atNanos >= timing.silence());
        boolean looksUp = searching && nowNanos - lookedUpNanos >= timing.beat();
        if (looksUp) {
            lookedUpNanos = nowNanos;
        }
        Map<String, NodeId> nodes = new LinkedHashMap<>();
        Stream.of(
                        seeds.get().orElse(List.of()).stream(),
                        directory.view().members().stream()
                                .filter(node -> directory.runsTroupe(node, looksUp, nodeNanos)),
                        mentions.values().stream().map(Mention::node))
                .flatMap(Function.identity())
                .filter(node -> !shareAddress(node, self))
                .forEach(node -> nodes.put(node.toString(), node));
        strangers.keySet().retainAll(nodes.keySet());
        List<NodeId> due = new ArrayList<>();
        nodes.forEach((address, node) -> {
            Stranger stranger = strangers.computeIfAbsent(address, absent -> new Stranger());
            boolean isKnown = known.contains(address);
            stranger.answered |= isKnown;
            if (isKnown || searching || mentions.containsKey(address) || stranger.askedNanos == Acquaintance.NEVER) {
                stranger.sinceNanos = nowNanos;
            }
            if (!isKnown && nowNanos - stranger.askedNanos >= timing.beatAfter(nowNanos - stranger.sinceNanos)) {
                stranger.askedNanos = nowNanos;
                due.add(node);
            }
        });
        return due;
    }

    /** Why a loop may be running unseen, if it may. Silence is not an answer. */
    Optional<String> uncertainty() {
        List<NodeId> cluster = directory.view().members();
        if (!cluster.contains(self)) {
            return Optional.of("this node is not a member of a cluster yet (see akka.cluster.seed-nodes)");
        }
        Optional<List<NodeId>> resolved = seeds.get();
        if (resolved.isEmpty()) {
            return Optional.of("the name of its seed does not resolve");
        }
        List<NodeId> silent = Stream.concat(
                        resolved.get().stream(), cluster.stream().filter(node -> !directory.lacksTroupe(node)))
                .filter(node -> !shareAddress(node, self))
                .filter(node -> !Optional.ofNullable(strangers.get(node.toString()))
                        .map(stranger -> stranger.answered)
                        .orElse(false))
                .toList();
        return silent.isEmpty()
                ? Optional.empty()
                : Optional.of("there is no answer from " + Applications.listed(silent));
    }
}
