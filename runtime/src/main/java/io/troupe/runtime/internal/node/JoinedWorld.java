package io.troupe.runtime.internal.node;

import akka.actor.typed.ActorRef;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.stall.StallMonitor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** This node's rank in a world that has formed, and the actor that looks for its stalls. Any thread may use it. */
public record JoinedWorld(LocalRank rank, ActorRef<StallMonitor.Command> monitor, LoopHost loopHost) {
    /** Longer than a report can take, unless the world ends meanwhile. */
    private static final Duration LONGEST_REPORT = Duration.ofSeconds(10);

    /** Asks every rank what it is doing. The stage completes on the pool for callbacks. */
    public CompletionStage<String> report() {
        CompletableFuture<String> report = new CompletableFuture<>();
        monitor.tell(new StallMonitor.Describe(report));
        return report.completeOnTimeout(
                        "This rank has left the " + rank.roster() + ".", LONGEST_REPORT.toSeconds(), TimeUnit.SECONDS)
                .thenApplyAsync(text -> text, rank.progress().callbacks());
    }

    /** Leaves now. If the rank is in a call, the other ranks count it as lost. */
    public void leave(String reason) {
        rank.actor().post(new WorldActor.Leave(reason, false));
    }
}
