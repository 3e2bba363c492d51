package io.troupe.runner.node;

import io.troupe.collectives.Launcher;
import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runner.rank.UncaughtExceptions;

/**
 * The exit status of an elastic job's member. A failure that says nothing of the program has one of its own, so that a scheduler
 * need not end the other members for it. Troupe makes the instance, so what it learns is static.
 */
public final class MemberStatus implements Launcher {
    private static final int NO_LOOP = 3;

    private static volatile boolean joined;

    @Override
    public void joinedLoop() {
        joined = true;
    }

    public static int of(NodeIdentity identity, RunnerMessage uncaught) {
        boolean couldNotJoin = identity.isNewcomer() && !joined && uncaught.kind() == RunnerMessage.Kind.THREW;
        return couldNotJoin || uncaught.kind() == RunnerMessage.Kind.PEER_FAILED
                ? NO_LOOP
                : UncaughtExceptions.status(uncaught);
    }
}
