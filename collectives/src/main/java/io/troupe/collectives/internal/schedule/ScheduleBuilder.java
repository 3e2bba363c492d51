package io.troupe.collectives.internal.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Collects one rank's steps into rounds. Local steps that would do nothing are dropped; empty messages are not. */
public final class ScheduleBuilder {
    /** How many sends and receives {@link #awaitIfCrowded()} lets a round have. */
    public static final int MAX_OUTSTANDING = 64;

    private final List<List<Step>> rounds = new ArrayList<>();
    private final List<Step> round = new ArrayList<>();
    private IntUnaryOperator rankOfPeer = IntUnaryOperator.identity();
    private int outstanding;
    private long scratchInUse;
    private long scratchBytes;

    public void send(Block from, int peer) {
        transfer(new Step.Send(from, rankOfPeer.applyAsInt(peer)));
    }

    public void receive(Block into, int peer) {
        transfer(new Step.Receive(into, rankOfPeer.applyAsInt(peer)));
    }

    public void receiveReduce(int peer, boolean incomingIsLeft, Block local, Block into) {
        transfer(new Step.ReceiveReduce(rankOfPeer.applyAsInt(peer), incomingIsLeft, local, into));
    }

    public void reduce(Block left, Block right, Block into) {
        if (into.bytes() > 0) {
            round.add(new Step.Reduce(left, right, into));
        }
    }

    public void copy(Block from, Block into) {
        if (into.bytes() > 0 && !from.equals(into)) {
            round.add(new Step.Copy(from, into));
        }
    }

    /** Ends the round: later steps start once every send and receive so far is done. */
    public void awaitAll() {
        if (outstanding > 0) {
            endRound();
        }
    }

    /** Ends the round if it has as many sends and receives as a rank should have under way at once. */
    public void awaitIfCrowded() {
        if (outstanding >= MAX_OUTSTANDING) {
            endRound();
        }
    }

    /** Scratch space that is the caller's until the schedule, or the enclosing {@link #scope}, ends. */
    public Block scratch(long bytes) {
        Block block = new Block(Space.SCRATCH, scratchInUse, bytes);
        scratchInUse += bytes;
        scratchBytes = Math.max(scratchBytes, scratchInUse);
        return block;
    }

    /** Adds steps, then takes back the scratch space that they took. Await any transfer on it before taking more. */
    public void scope(Runnable addSteps) {
        long outer = scratchInUse;
        addSteps.run();
        scratchInUse = outer;
    }

    /** A scope in which peer i stands for {@code team.get(i)}, and whose steps are all awaited. */
    public void phase(List<Integer> team, Runnable addSteps) {
        IntUnaryOperator outer = rankOfPeer;
        rankOfPeer = peer -> outer.applyAsInt(team.get(peer));
        scope(addSteps);
        awaitAll();
        rankOfPeer = outer;
    }

    public Schedule build(String algorithm) {
        if (!round.isEmpty()) {
            endRound();
        }
        return new Schedule(algorithm, List.copyOf(rounds), scratchBytes);
    }

    private void transfer(Step step) {
        round.add(step);
        outstanding++;
    }

    private void endRound() {
        rounds.add(List.copyOf(round));
        round.clear();
        outstanding = 0;
    }
}
