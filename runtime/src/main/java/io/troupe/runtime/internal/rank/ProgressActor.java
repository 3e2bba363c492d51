package io.troupe.runtime.internal.rank;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.MailboxSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.ProgressMailbox;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An actor on the progress dispatcher. It is told things only under the progress lock, so it can be used before it has been
 * spawned, and it never stops with a command in its mailbox. It is never restarted either, as its peers rely on its state.
 *
 * <p>{@code C} is erased to Object. The JVM remembers one interface for each class, so a second cast would make both slow.
 */
@SuppressWarnings("ExtendsObject")
public abstract class ProgressActor<C extends Object & LocalCommand> extends ExtensibleBehavior<C> {
    private final Progress progress;
    private final List<C> early = new ArrayList<>();
    private @Nullable ActorRef<C> self;
    private @Nullable ActorContext<C> context;
    private int inMailbox;
    private boolean stopped;

    protected ProgressActor(Progress progress) {
        this.progress = progress;
    }

    /** Once the actor has stopped, this still gets the commands that come late, and refuses them. */
    protected abstract void onCommand(C command);

    /** Asked after each command. */
    protected abstract boolean isFinished();

    /** A command threw, and may have left the state half changed. */
    protected abstract void onThrown(Throwable thrown);

    protected void onStopped() {}

    /** The ActorSystem is terminating under it. */
    protected void onTerminated() {}

    /** Only under the progress lock. Other threads {@link #post}. */
    public final void tell(C command) {
        if (stopped) {
            progress.execute(() -> handle(command));
        } else if (self == null) {
            early.add(command);
        } else {
            self.tell(command);
            inMailbox++;
        }
    }

    /** From any thread. */
    public final void post(C command) {
        progress.execute(() -> tell(command));
    }

    /** Null once it has stopped. */
    final @Nullable ActorContext<C> context() {
        return context;
    }

    /** With no parent, it begins as stopped. */
    final void start(@Nullable ActorContext<?> parent, String name) {
        stopped = parent == null;
        self = parent == null
                ? null
                : parent.spawn(
                        this,
                        name,
                        MailboxSelector.fromConfig(ProgressMailbox.CONFIG_PATH).withDispatcherSameAsParent());
        early.forEach(this::tell);
        early.clear();
    }

    @Override
    public final Behavior<C> receive(TypedActorContext<C> typed, C command) {
        if (context == null) {
            context = typed.asJava();
        }
        inMailbox--;
        handle(command);
        if (inMailbox > 0 || !isFinished()) {
            return this;
        }
        stopped = true;
        context = null;
        onStopped();
        return Behaviors.stopped();
    }

    private void handle(C command) {
        try {
            onCommand(command);
        } catch (RuntimeException | Error e) {
            onThrown(e);
        }
    }

    @Override
    public final Behavior<C> receiveSignal(TypedActorContext<C> typed, Signal signal) {
        if (signal instanceof PostStop && !stopped) {
            stopped = true;
            context = null;
            onTerminated();
        }
        return this;
    }
}
