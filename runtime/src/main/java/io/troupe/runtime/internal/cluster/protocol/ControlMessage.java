package io.troupe.runtime.internal.cluster.protocol;

import akka.actor.DeadLetterSuppression;

/** All that Troupe sends through Artery, and the only type bound to its serializer. Any of these may be lost. */
public sealed interface ControlMessage extends DeadLetterSuppression {
    /**
     * The sender's standing on a name. Its layout must never change, or nodes could not tell each other that their
     * versions differ.
     *
     * @param proof that the sender knows the job's secret
     */
    record Status(NodeId from, String proof, String name, Standing standing, boolean answerWanted)
            implements ControlMessage {}

    /** A message between two ranks of a world. */
    sealed interface InWorld extends ControlMessage {
        long world();

        /** The sender's rank. */
        int from();
    }

    /** News that is sent until it is acknowledged. Each pair of ranks numbers its letters from 0. */
    record Letter(long world, int from, int to, NodeId sender, long number, News news) implements InWorld {}

    /** The first {@code count} letters have arrived. */
    record Receipt(long world, int from, long count) implements InWorld {}

    /** The answer to a letter for a world that the node does not have and never will. */
    record Gone(long world, int from) implements InWorld {}

    /** A packet of the Artery link. The array is handed on, never shared or compared. */
    @SuppressWarnings("ArrayRecordComponent")
    record Packet(long world, int from, byte[] bytes) implements InWorld {}
}
