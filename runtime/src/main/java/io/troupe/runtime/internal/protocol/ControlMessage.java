package io.troupe.runtime.internal.protocol;

import akka.actor.DeadLetterSuppression;
import io.troupe.runtime.TroupeException.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that Troupe sends through Artery. Any of these may be lost, so none is acknowledged: each states how things stand,
 * and whoever waits for an answer asks again. What must arrive once and in order is a {@link Notice}, on a link.
 */
public sealed interface ControlMessage extends DeadLetterSuppression {
    /** In place of a world's id. */
    long NO_WORLD = 0;

    /** From a candidate, or another member, to the registrar of a name. */
    sealed interface ToRegistrar extends ControlMessage {
        String name();
    }

    /**
     * The candidate wants a rank. It has the first {@code known} members of the proposed {@code world}, and having them
     * all is its promise to open it. The layout must never change, or nodes could not find that their versions differ.
     */
    record Application(String name, Candidate candidate, long world, int known) implements ToRegistrar {}

    /** The candidate has given up, although it may have promised to open {@code world}. */
    record Withdrawal(String name, NodeId from, long ticket, long world) implements ToRegistrar {}

    /** The answer to a {@link NameQuery}: the sender's open world of that name and its size, or {@link #NO_WORLD}. */
    record NameInUse(String name, NodeId from, long world, int size) implements ToRegistrar {}

    /** From a registrar to a member that is not among its candidates. */
    record NameQuery(String name, NodeId from) implements ControlMessage {}

    /** A registrar's answer to the candidate with this ticket. */
    sealed interface ToCandidate extends ControlMessage {
        long ticket();

        NodeId from();
    }

    /** No world is proposed for the candidate. The report says who has come. */
    record Pending(long ticket, NodeId from, String report) implements ToCandidate {}

    /** The layout must never change, like that of an {@link Application}. */
    record Rejected(long ticket, NodeId from, String reason) implements ToCandidate {}

    /** A proposed world's members from rank {@code first} on. Its secret is derived from the nonce. */
    record Proposed(long ticket, NodeId from, long world, String nonce, int first, List<Member> page)
            implements ToCandidate {}

    /** Every member has promised. */
    record Formed(long ticket, NodeId from, long world) implements ToCandidate {}

    /** Between the members of an elastic loop, and the nodes that they take for members. */
    sealed interface OfLoop extends ControlMessage permits Heartbeat, NoMember, Noted {
        String name();

        NodeId from();
    }

    /**
     * The sender's node has no member of the loop.
     *
     * @param ticket of the last member that it had, or 0
     * @param step where that member left, or negative if it had no state
     * @param failure what ended the loop, if that is why it left
     * @param asks whether it wants a {@link Noted}
     */
    record NoMember(
            String name,
            NodeId from,
            long ticket,
            long step,
            @Nullable LoopFailure failure,
            boolean asks) implements OfLoop {
        public NoMember unasking() {
            return new NoMember(name, from, ticket, step, failure, false);
        }
    }

    record Noted(String name, NodeId from) implements OfLoop {}

    /** Why a loop has failed, for all its members. */
    record LoopFailure(Reason reason, String text) {
        public LoopFailure {
            text = text.length() > Announcement.MAX_TEXT ? text.substring(0, Announcement.MAX_TEXT) : text;
        }
    }

    /** From one rank of a world to another. */
    sealed interface ToRank extends ControlMessage {
        long world();

        /** The sender's rank. */
        int from();
    }

    /** A packet of the Artery link. The array is handed on, never shared or compared. */
    @SuppressWarnings("ArrayRecordComponent")
    record Packet(long world, int from, byte[] bytes) implements ToRank {}

    /**
     * Asks for a {@link Gone} if the node no longer has the world.
     *
     * @param supporters if positive, so many ranks count the receiver as lost, and ask it to leave
     */
    record Check(long world, int from, NodeId sender, int to, int supporters) implements ToRank {}

    /** The sender's node does not have the world, and never will. */
    record Gone(long world, int from) implements ToRank {}

    /** Asks what a rank is doing, and where it is in some collectives. If it {@code warns}, the sender will log a report. */
    record Question(long world, int from, long id, boolean warns, List<Snapshot.CollectiveId> asked)
            implements ToRank {}

    record Answer(long world, int from, long id, Snapshot snapshot) implements ToRank {}
}
