package io.troupe.collectives.internal.algorithm.model;

import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** Runs every rank's schedule with no buffering at all: a send is done only once its receive has been posted. */
final class Interpreter {
    private final List<Schedule> schedules;
    private final List<Memory> memories;
    private final Rendezvous<Step> rendezvous;
    private final Deque<Integer> runnable = new ArrayDeque<>();
    private final int[] nextRound;
    private final int[] outstanding;

    /** For each rank, the ranks that a chain of messages has reached it from. */
    private final List<BitSet> heardFrom = new ArrayList<>();

    /** The same when its round began, which is all that the round's sends can pass on. */
    private final BitSet[] heardBeforeRound;

    private Interpreter(List<Schedule> schedules, List<Memory> memories) {
        this.schedules = schedules;
        this.memories = memories;
        int size = schedules.size();
        rendezvous = new Rendezvous<>(size);
        nextRound = new int[size];
        outstanding = new int[size];
        heardBeforeRound = new BitSet[size];
        for (int rank = 0; rank < size; rank++) {
            heardFrom.add(new BitSet());
            heardFrom.get(rank).set(rank);
            runnable.add(rank);
        }
    }

    /** Returns whom each rank heard from, directly or not. */
    static List<BitSet> run(List<Schedule> schedules, List<Memory> memories) {
        schedules.forEach(Rules::check);
        Interpreter interpreter = new Interpreter(schedules, memories);
        while (!interpreter.runnable.isEmpty()) {
            interpreter.startRound(interpreter.runnable.remove());
        }
        for (int rank = 0; rank < schedules.size(); rank++) {
            Rules.require(interpreter.outstanding[rank] == 0, "is deadlocked", "rank " + rank);
        }
        return interpreter.heardFrom;
    }

    private void startRound(int rank) {
        List<List<Step>> rounds = schedules.get(rank).rounds();
        if (nextRound[rank] < rounds.size()) {
            heardBeforeRound[rank] = (BitSet) heardFrom.get(rank).clone();
            outstanding[rank]++;
            rounds.get(nextRound[rank]++).forEach(step -> issue(rank, step));
            finishOne(rank);
        }
    }

    private void issue(int rank, Step step) {
        Memory memory = memories.get(rank);
        if (step instanceof Step.Copy copy) {
            memory.write(copy.into(), memory.read(copy.from()));
        } else if (step instanceof Step.Reduce reduce) {
            memory.reduce(memory.read(reduce.left()), memory.read(reduce.right()), reduce.into());
        } else if (step instanceof Step.Send send) {
            post(rank, send.peer(), step);
        } else if (step instanceof Step.Receive receive) {
            post(receive.peer(), rank, step);
        } else {
            post(((Step.ReceiveReduce) step).peer(), rank, step);
        }
    }

    private void post(int from, int to, Step step) {
        boolean isSend = step instanceof Step.Send;
        outstanding[isSend ? from : to]++;
        Step other = rendezvous.offer(from, to, isSend, step);
        if (other != null) {
            deliver(memories.get(from).read(((Step.Send) (isSend ? step : other)).from()), isSend ? other : step, to);
            heardFrom.get(to).or(heardBeforeRound[from]);
            finishOne(from);
            finishOne(to);
        }
    }

    private void deliver(Cell[] message, Step receive, int to) {
        Memory memory = memories.get(to);
        if (receive instanceof Step.ReceiveReduce reduce) {
            Cell[] local = memory.read(reduce.local());
            boolean left = reduce.incomingIsLeft();
            memory.reduce(left ? message : local, left ? local : message, reduce.into());
        } else {
            memory.write(((Step.Receive) receive).into(), message);
        }
    }

    private void finishOne(int rank) {
        if (--outstanding[rank] == 0) {
            runnable.add(rank);
        }
    }
}
