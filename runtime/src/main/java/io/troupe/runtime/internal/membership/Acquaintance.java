package io.troupe.runtime.internal.membership;

import io.troupe.runtime.internal.protocol.Heartbeat;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a member knows of one other. Times are by the {@link Membership}'s own clock. */
final class Acquaintance {

    /** Before all times, and far enough from overflow. */
    static final long NEVER = Long.MIN_VALUE / 4;

    private static final long BARRED_NANOS = TimeUnit.MINUTES.toNanos(1);

    final NodeId node;
    final long ticket;

    Heartbeat last;
    long heardNanos;

    /** The generation of its last invitation that this member took. */
    long opened;

    /** Since when one of the two has been waiting for the other to work with it. */
    long waitingSinceNanos = NEVER;

    private final Timing timing;
    private final boolean fixed;

    /** It was running, and could hear this member, at this time. */
    private long echoNanos = NEVER;

    private long doubtedNanos = NEVER;
    private long barredNanos = NEVER;
    private long aliveSinceNanos = NEVER;
    private Heartbeat.@Nullable Regard regard;

    private @Nullable Heartbeat lastSent;
    private boolean owesHeartbeat;

    /** One that is {@code fixed} stays alive through any silence, once it has been. */
    Acquaintance(Heartbeat first, Timing timing, boolean fixed) {
        this.fixed = fixed;
        this.node = first.from();
        this.ticket = first.standing().ticket();
        this.last = first;
        this.timing = timing;
    }

    /** Returns whether the heartbeat says anything new. */
    boolean onHeartbeat(Heartbeat heartbeat, long ownTicket, long nowNanos) {
        Heartbeat.Regard forThis =
                heartbeat.regard() != null && heartbeat.regard().to() == ownTicket ? heartbeat.regard() : null;
        boolean isNews =
                !heartbeat.standing().equals(last.standing()) || !Objects.equals(forThis, regard) || isDoubted();
        last = heartbeat;
        regard = forThis;
        heardNanos = nowNanos;
        owesHeartbeat |= heartbeat.asks();
        if (forThis != null) {
            echoNanos = Math.max(echoNanos, Math.min(heartbeat.echoNanos(), nowNanos));
        }
        return updateAlive(nowNanos) || isNews || owesHeartbeat;
    }

    /** It has to echo a heartbeat sent from now on, and soon. If no link can be made to it, it is not tried for a while. */
    void doubt(boolean cannotConnect, long nowNanos) {
        if (!isDoubted() && !fixed) {
            doubtedNanos = nowNanos;
            owesHeartbeat = true;
        }
        if (cannotConnect) {
            barredNanos = nowNanos;
        }
    }

    /** Returns whether that has changed. */
    boolean updateAlive(long nowNanos) {
        boolean alive = (nowNanos - echoNanos < timing.silence() || (fixed && echoNanos != NEVER))
                && nowNanos - barredNanos >= BARRED_NANOS
                && !(isDoubted() && nowNanos - doubtedNanos >= timing.answer());
        boolean changed = alive != isAlive();
        if (changed) {
            aliveSinceNanos = alive ? nowNanos : NEVER;
        }
        return changed;
    }

    /** The two hear each other. */
    boolean isAlive() {
        return aliveSinceNanos != NEVER;
    }

    boolean hasSettled(long nowNanos) {
        return isAlive() && nowNanos - aliveSinceNanos >= timing.settling();
    }

    boolean isDoubted() {
        return echoNanos < doubtedNanos;
    }

    boolean hasState() {
        return last.step() >= 0;
    }

    Heartbeat.Standing standing() {
        return last.standing();
    }

    /** What it last told this member in particular. */
    Optional<Heartbeat.Regard> regard() {
        return Optional.ofNullable(regard);
    }

    boolean hasWaitedInVain(long nowNanos) {
        return waitingSinceNanos != NEVER && nowNanos - waitingSinceNanos >= timing.silence();
    }

    /** Whether it may not know of this member, and so needs the terms and should answer at once. */
    boolean isUnconfirmed(long nowNanos) {
        return regard == null || isDoubted() || nowNanos - echoNanos >= timing.silence();
    }

    /** Returns whether the heartbeat is to be sent, because it is due or says something new. */
    boolean takes(Heartbeat heartbeat) {
        Heartbeat before = lastSent;
        boolean due = before == null
                || owesHeartbeat
                || heartbeat.sentNanos() - before.sentNanos() >= interval(heartbeat.sentNanos())
                || (isAlive()
                        && !(heartbeat.standing().equals(before.standing())
                                && Objects.equals(heartbeat.regard(), before.regard())));
        if (due) {
            lastSent = heartbeat;
            owesHeartbeat = false;
        }
        return due;
    }

    /** A question or its answer may be lost, so a doubted member is asked again while there is time. */
    private long interval(long nowNanos) {
        return isDoubted() && isAlive() ? timing.tick() : timing.beatAfter(nowNanos - heardNanos);
    }
}
