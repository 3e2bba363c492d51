package io.troupe.collectives.internal.elastic;

import java.util.List;

/** One item of a member's {@link Agenda}: a call, or calls, among some ranks of a world. */
sealed interface Stage {

    /** The ranks that take part. Whatever is passed on comes from the first. */
    List<Integer> team();

    /** The total of a step goes to members that are still waiting for it. */
    record PassTotal(List<Integer> team) implements Stage {}

    /**
     * The state before a step goes to members that lack it.
     *
     * @param starts whether it is the state that the loop starts from, which no step has made
     */
    record PassState(List<Integer> team, long step, boolean starts) implements Stage {}

    /** The sum of one step, for the members that had begun it or were about to. */
    record FinishStep(List<Integer> team, Deal deal) implements Sums {}

    /** The sums of all steps from here on. */
    record RunSteps(List<Integer> team, Deal deal) implements Sums {}

    /** The same for a member that the others have left behind, until its program can take their state. */
    record RunAlone(List<Integer> team, Deal deal) implements Sums {}

    /** The deal has a hand for each of the team. */
    sealed interface Sums extends Stage {
        Deal deal();
    }
}
