package io.troupe.runtime.internal.cluster.protocol;

import io.troupe.runtime.internal.roster.Memo;
import io.troupe.runtime.internal.roster.Notice;

/** What a {@link ControlMessage.Letter} says. A new kind needs a line in the codec and a case in the world's actor. */
public sealed interface News {
    /** The sender is ready for the receiver's links and notices. */
    record Opened() implements News {}

    record Noticed(Notice notice) implements News {}

    record Posted(Memo memo) implements News {}

    /** The sender's process is ending on purpose. Only a node that Troupe started says so. */
    record Exiting() implements News {}
}
