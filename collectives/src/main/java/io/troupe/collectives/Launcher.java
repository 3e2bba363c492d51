package io.troupe.collectives;

import akka.actor.Address;
import akka.actor.typed.ActorSystem;
import java.util.List;
import java.util.Optional;

/**
 * A launcher's agent inside a rank's process. {@link Troupe#init()} makes one of the class that {@code
 * troupe.node.launcher} names, with its public constructor that takes nothing. Programs have no need of it.
 */
public interface Launcher {
    /**
     * Called by {@code init()}, on its thread, once Akka listens. It may block. If {@code init()} fails and is
     * called again, so is this whenever that starts a new system.
     *
     * @return the {@code HOST:PORT} of rank 0's Akka address, or empty to use {@code troupe.node.seed}. Rank 0's own
     *     answer is ignored.
     */
    default Optional<String> started(ActorSystem<?> system) {
        return Optional.empty();
    }

    /**
     * Called by {@code init()}, on its thread, just before it returns.
     *
     * @param nodes the Akka address of each rank; downing one tells the world that its rank is gone
     */
    default void joined(Communicator world, List<Address> nodes) {}

    /** Called once in a member of an elastic job, in place of {@link #started}, when Akka listens. The system is in no cluster. */
    default void listening(ActorSystem<?> system) {}

    /** The {@code HOST:PORT} of an elastic job's members that are listening now. It is called often, and must not block. */
    default List<String> members() {
        return List.of();
    }

    /** Called in a member of an elastic job, just before {@link ElasticLoop#join} returns. */
    default void joinedLoop() {}

    /** Called when the program closes the world or an elastic job's loop, on that thread, before the other ranks are told. */
    default void closing() {}

    /** Called by {@code init()} once the world has formed. A tracer hears of every call from then on. */
    default Optional<Tracer> tracer() {
        return Optional.empty();
    }

    /**
     * Records a rank's calls. Its methods are called one at a time, on any thread, and no data moves meanwhile: they must
     * be quick, and may neither throw nor call Troupe.
     */
    interface Tracer {
        /**
         * A call has begun.
         *
         * @param kind such as "allreduce" or "receive"
         * @param on the name of its communicator or window
         * @param series with {@code number}, identifies a collective: both are the same on all its ranks
         * @param number negative if the call is not a collective
         * @return any value, which is passed to {@link #ended}
         */
        long started(String kind, String on, long series, long number);

        /**
         * A call has ended.
         *
         * @param awaited the rank of the world that it waited for last, or negative
         */
        void ended(long fromStarted, long bytes, int awaited, boolean failed);
    }
}
