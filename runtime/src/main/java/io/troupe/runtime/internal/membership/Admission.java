package io.troupe.runtime.internal.membership;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Heartbeat;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a member without state may do: wait for a running loop, begin one, resume one from its checkpoint, or give up. It
 * begins at step 0 only if every node that could know of the loop has said that it does not.
 */
final class Admission {

    static final int NO_QUORUM = Integer.MAX_VALUE;

    /** Why a member gives up. */
    record Refusal(Reason reason, String why) {}

    private final MembershipRequest request;
    private final Duration joinTimeout;
    private final Timing timing;
    private final Strangers strangers;

    /** When a member with state was last heard; at first, when this one began to look. */
    private long runningNanos;

    private boolean hasBegun;
    private ControlMessage.@Nullable NoMember ending;

    Admission(MembershipRequest request, Duration joinTimeout, Timing timing, Strangers strangers) {
        this.request = request;
        this.joinTimeout = joinTimeout;
        this.timing = timing;
        this.strangers = strangers;
    }

    boolean hasBegun() {
        return hasBegun;
    }

    void onHeartbeat(Heartbeat heartbeat, long nowNanos) {
        hasBegun |= heartbeat.standing().hasBegun();
        if (heartbeat.step() >= 0) {
            runningNanos = nowNanos;
        }
    }

    void onNoMember(ControlMessage.NoMember answer) {
        hasBegun |= answer.step() > 0;
        if (answer.step() > 0 && (ending == null || answer.step() > ending.step())) {
            ending = answer;
        }
    }

    /** The fewest members with which this one would start the loop. */
    int quorum(long nowNanos) {
        if (request.resumes() && !request.fixed() && nowNanos - runningNanos >= 2 * timing.silence()) {
            return 1;
        }
        boolean mayStart = request.size() > 0
                && (request.resumes() || !hasBegun)
                && strangers.uncertainty().isEmpty();
        return mayStart ? request.size() : NO_QUORUM;
    }

    /**
     * @param present this member and those that it hears
     * @param knowsRunning whether some member had state when it was last heard, and has not left since
     */
    Optional<Refusal> refusal(int present, boolean knowsRunning, long nowNanos) {
        long quietNanos = nowNanos - runningNanos;
        if (present > MembershipRequest.MAX_MEMBERS) {
            return Optional.of(new Refusal(
                    Reason.OTHER, "it has " + MembershipRequest.MAX_MEMBERS + " members, which is the limit"));
        }
        ControlMessage.NoMember last = ending;
        if (last != null
                && !request.resumes()
                && !knowsRunning
                && quietNanos >= timing.silence()
                && strangers.uncertainty().isEmpty()) {
            String how = last.failure() == null ? "" : " (" + last.failure().text() + ")";
            return Optional.of(new Refusal(
                    Reason.CLOSED,
                    "it has ended: " + last.from() + " left it at step " + last.step() + how
                            + ", and no node knows of another member"));
        }
        if (quietNanos >= joinTimeout.toNanos()) {
            return Optional.of(new Refusal(
                    Reason.TIMEOUT,
                    "after " + Keys.seconds(joinTimeout) + " (troupe.join-timeout), " + obstacle(present)));
        }
        return Optional.empty();
    }

    private String obstacle(int present) {
        if (hasBegun) {
            return "no member that had its state answers, so it may have ended, and there is no checkpoint";
        }
        String otherwise = request.size() == 0
                ? "no node that answers is running it, and only its first members may begin it"
                : present + " of the " + request.size() + " members that it begins with have come";
        return strangers.uncertainty().orElse(otherwise);
    }
}
