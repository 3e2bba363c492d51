package io.troupe.runtime.internal.rank;

import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.ControlMessage;

/**
 * The actor of one world on one node. Timers, new links and what the cluster says reach the {@link LocalRank} through
 * its mailbox; frames, and the rank's other actors, call it directly under the progress lock. It is the parent of the rank's other actors, and stops after them.
 */
public final class WorldActor extends RankActor<WorldActor.Command> {
    public sealed interface Command extends LocalCommand {}

    /** The program has closed the world. */
    record Depart(WorldClosing call) implements Command {}

    /** The rank is to leave now, whatever it is doing. */
    public record Leave(String reason, boolean nodeEnds) implements Command {}

    /** As {@link Leave}, but it neither waits nor makes a link to say so. */
    public record Halt(String reason) implements Command {}

    public record ViewChanged(ClusterView view) implements Command {}

    public record Checked(ControlMessage.Check check) implements Command {}

    /** The node of a rank no longer has this world. */
    public record Removed(int rank) implements Command {}

    public record LinkFailed(int peer, LinkFailure failure) implements Command {}

    record Linked(int peer, Link link) implements Command {}

    record Resumed(int peer, Connection connection) implements Command {}

    record Interrupted(int peer, boolean ended) implements Command {}

    record Due(Runnable timer) implements Command {}

    public record Spawn(String name, ProgressActor<?> child) implements Command {}

    record ChildStopped() implements Command {}

    private final LocalRank rank;
    private int children;

    WorldActor(LocalRank rank) {
        super(rank);
        this.rank = rank;
    }

    /** The top-level actor whose children are the node's world actors, and the actors that outlast a world. */
    public static Behavior<Spawn> supervisor() {
        return Behaviors.receive((context, spawn) -> {
            spawn.child.start(context, spawn.name);
            return Behaviors.same();
        });
    }

    @Override
    protected void onCommand(Command command) {
        if (command instanceof Spawn spawn) {
            children++;
            spawn.child.start(context(), spawn.name);
        } else if (command instanceof ChildStopped) {
            children--;
        } else if (command instanceof Linked linked) {
            rank.peers().attach(linked.peer, linked.link);
        } else if (command instanceof Resumed resumed) {
            rank.peers().resume(resumed.peer, resumed.connection);
        } else if (command instanceof Interrupted interrupted) {
            rank.doubt(interrupted.peer, interrupted.ended);
        } else if (command instanceof LinkFailed failed) {
            rank.onLinkFailed(rank.peer(failed.peer), failed.failure);
        } else if (command instanceof Due due) {
            due.timer.run();
        } else if (command instanceof ViewChanged changed) {
            rank.onView(changed.view);
        } else if (command instanceof Checked checked) {
            rank.onCheck(checked.check);
        } else if (command instanceof Removed removed) {
            rank.onRemoved(removed.rank, "its node no longer has this world");
        } else if (command instanceof Depart depart) {
            rank.departure().depart(depart.call);
        } else if (command instanceof Halt halt) {
            rank.departure().halt(halt.reason);
        } else if (command instanceof Leave leave) {
            rank.departure().leave(leave.reason, false, leave.nodeEnds);
        }
    }

    @Override
    protected boolean isFinished() {
        return children == 0 && rank.departure().hasEnded();
    }

    @Override
    protected void onTerminated() {
        rank.departure().halt("its ActorSystem terminated");
    }
}
