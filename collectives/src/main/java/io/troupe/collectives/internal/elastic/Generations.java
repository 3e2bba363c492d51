package io.troupe.collectives.internal.elastic;

import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.request.Failure;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A member's worlds: the one that it works in, one that is ready to replace that, and one whose links are being made. Under
 * the progress lock.
 */
final class Generations {

    private static final String REPLACED = "the loop has a newer world";

    private final LongConsumer replace;
    private @Nullable Generation current;
    private @Nullable Generation ready;
    private @Nullable Generation connecting;
    private Set<NodeId> retiring = Set.of();

    /** {@code replace} asks for a world in place of the one with this id. */
    Generations(LongConsumer replace) {
        this.replace = replace;
    }

    /** {@code onConnected} must lead to {@link #onConnected}. */
    void open(JoinedWorld world, BiConsumer<Generation, @Nullable Failure> onConnected) {
        discardConnecting(REPLACED);
        Generation next = new Generation(world);
        connecting = next;
        next.connect(failure -> onConnected.accept(next, failure));
    }

    void onConnected(Generation next, @Nullable Failure failure) {
        if (!next.equals(connecting)) {
            return;
        }
        connecting = null;
        if (failure == null) {
            leave(ready, REPLACED);
            ready = next;
        } else {
            next.discard("its links could not be made");
            replace.accept(next.id());
        }
    }

    Generation current() {
        return Objects.requireNonNull(current);
    }

    boolean hasNext() {
        return ready != null;
    }

    void replaceCurrent() {
        replace.accept(current().id());
    }

    void setRetiring(Set<NodeId> members) {
        retiring = members;
    }

    /** Returns whether the member is to move on to a world that is ready. If so, it has left this one, which ends any call in progress. */
    boolean leaveForNext(@Nullable Stage stage, boolean inCall) {
        if (ready == null || (stage instanceof Stage.Sums && current().endsByItself(stage, inCall, retiring, ready))) {
            return false;
        }
        leave(current, REPLACED);
        return true;
    }

    Generation moveOn() {
        current = ready;
        ready = null;
        return current();
    }

    /** The result completes when what this member has sent in its current world has arrived, or cannot. */
    CompletableFuture<Void> leaveAll() {
        String reason = "it has left the loop";
        discardConnecting(reason);
        leave(ready, reason);
        return current == null
                ? CompletableFuture.completedFuture(null)
                : current.leave(reason).thenRun(() -> {}).toCompletableFuture();
    }

    private void discardConnecting(String reason) {
        if (connecting != null) {
            connecting.discard(reason);
        }
    }

    private static void leave(@Nullable Generation generation, String reason) {
        if (generation != null) {
            generation.leave(reason);
        }
    }
}
