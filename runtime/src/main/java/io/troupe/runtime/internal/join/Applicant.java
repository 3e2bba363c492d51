package io.troupe.runtime.internal.join;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.ControlMessage.Application;
import io.troupe.runtime.internal.protocol.ControlMessage.Proposed;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One node's side of one join. It tells the {@link Registrar} how it stands whenever that changes, and again at
 * intervals, which repairs any loss. It has no thread, socket or clock.
 *
 * <p>Once it has promised to open a world, it stays until it hears the outcome, even if its caller has given up. So the
 * other ranks see it close, and do not wait for it.
 */
public final class Applicant {
    private static final long FIRST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long SLOWEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

    /** Hears at most one of each, and must not call back. */
    public interface Listener {
        void onFormed(long world, String nonce, List<Member> members);

        void onFailed(Reason kind, String reason);
    }

    private final String name;
    private final Candidate self;
    private final Optional<NodeId> agreedRegistrar;
    private final Duration timeout;
    private final long startNanos;
    private final long deadlineNanos;
    private final ControlPlane control;
    private final Directory directory;
    private final Listener listener;

    private final List<Member> members = new ArrayList<>();
    private @Nullable NodeId registrar;
    private long world = ControlMessage.NO_WORLD;
    private String nonce = "";
    private String report;
    private long pollNanos;
    private boolean withdrawn;
    private boolean over;

    public Applicant(
            JoinRequest request,
            Candidate self,
            Duration timeout,
            long nowNanos,
            ControlPlane control,
            Directory directory,
            Listener listener) {
        this.name = request.name();
        this.self = self;
        this.agreedRegistrar = request.registrar();
        this.timeout = timeout;
        this.startNanos = nowNanos;
        this.deadlineNanos = nowNanos + timeout.minus(request.spent()).toNanos();
        this.pollNanos = nowNanos;
        this.control = control;
        this.directory = directory;
        this.listener = listener;
        this.report = Applications.headCount(List.of(self), List.of(), self.size());
    }

    /** Whether its caller still waits for a world of this name. */
    public boolean isWaitingFor(String worldName) {
        return !over && !withdrawn && name.equals(worldName);
    }

    public boolean isOver() {
        return over;
    }

    /** The world that other ranks may have opened, and count on this one to; or {@link ControlMessage#NO_WORLD}. */
    public long promise() {
        return hasPromised() ? world : ControlMessage.NO_WORLD;
    }

    public int size() {
        return self.size();
    }

    private boolean hasPromised() {
        return !over && members.size() == self.size();
    }

    /** Several times a second, and whenever the directory has changed. */
    public void onTime(long nowNanos) {
        if (over) {
            return;
        }
        boolean polls = nowNanos - pollNanos >= 0;
        if (polls) {
            // A join that drags on may be short of processor time, which polls would only take more of.
            pollNanos =
                    nowNanos + Math.max(FIRST_POLL_NANOS, Math.min((nowNanos - startNanos) / 4, SLOWEST_POLL_NANOS));
        }
        // The world may have formed, so a promise outlasts a registrar's passing silence.
        boolean bound =
                hasPromised() && !withdrawn && directory.view().members().contains(registrar);
        if (registrar != null && !directory.view().reaches(registrar) && !bound) {
            registrar = null;
            forgetProposal();
        }
        boolean moved = !hasPromised() && !over && followRegistrar(polls, nowNanos);
        if (polls || moved) {
            tellRegistrar();
        }
        if (nowNanos - deadlineNanos >= 0) {
            String alone = directory.view().members().contains(self.node())
                    ? ""
                    : "; this node is not a member of a cluster yet (see akka.cluster.seed-nodes)";
            withdraw(Reason.TIMEOUT, "after " + Keys.seconds(timeout) + " (troupe.join-timeout), " + report + alone);
        }
    }

    private boolean followRegistrar(boolean polls, long nowNanos) {
        NodeId oldest =
                agreedRegistrar.or(() -> directory.registrar(polls, nowNanos)).orElse(registrar);
        if (Objects.equals(oldest, registrar)) {
            return false;
        }
        if (registrar != null) {
            control.send(registrar, new ControlMessage.Withdrawal(name, self.node(), self.ticket(), world));
        }
        forgetProposal();
        registrar = oldest;
        return true;
    }

    /** Fails the join, if it is undecided. */
    public void withdraw(Reason kind, String reason) {
        if (!over && !withdrawn) {
            withdrawn = true;
            tellRegistrar();
            over = !hasPromised();
            listener.onFailed(kind, reason);
        }
    }

    public void onMessage(ControlMessage.ToCandidate message) {
        if (over || !message.from().equals(registrar)) {
            return;
        }
        if (message instanceof ControlMessage.Pending pending) {
            report = pending.report();
            forgetProposal();
        } else if (message instanceof ControlMessage.Rejected rejected) {
            over = true;
            if (!withdrawn) {
                listener.onFailed(Reason.MISMATCH, rejected.reason());
            }
        } else if (message instanceof Proposed proposed) {
            onProposed(proposed);
        } else if (message instanceof ControlMessage.Formed formed && formed.world() == promise()) {
            over = true;
            listener.onFormed(world, nonce, List.copyOf(members));
        }
    }

    private void onProposed(Proposed proposed) {
        if (proposed.world() != world) {
            forgetProposal();
            world = proposed.world();
            nonce = proposed.nonce();
        }
        if (!over && proposed.first() == members.size() && proposed.page().size() <= self.size() - members.size()) {
            members.addAll(proposed.page());
            report = "all " + self.size() + " members came, but they did not all answer in time";
            tellRegistrar();
        }
    }

    private void forgetProposal() {
        world = ControlMessage.NO_WORLD;
        members.clear();
        over = withdrawn;
    }

    private void tellRegistrar() {
        if (registrar != null && !over) {
            control.send(
                    registrar,
                    withdrawn
                            ? new ControlMessage.Withdrawal(name, self.node(), self.ticket(), world)
                            : new Application(name, self, world, members.size()));
        }
    }
}
