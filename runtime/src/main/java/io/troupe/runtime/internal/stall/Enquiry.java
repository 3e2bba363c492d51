package io.troupe.runtime.internal.stall;

import io.troupe.runtime.internal.roster.Memo;
import io.troupe.runtime.internal.stall.Snapshot.TurnId;
import java.util.List;

/** What ranks say to each other to find out why a call is waiting. */
public sealed interface Enquiry extends Memo {
    /** If it {@code warns}, the sender will log the job's report. */
    record Question(long id, boolean warns, List<TurnId> turns) implements Enquiry {}

    record Answer(long id, Snapshot snapshot) implements Enquiry {}
}
