package io.troupe.runtime.internal.channel;

import java.util.List;

/** The observers that a rank had when a call started, and what each made of the start. */
final class Observers {
    private final List<CallObserver> observers;
    private final long[] fromStarted;

    Observers(List<CallObserver> observers, ChannelOperation call) {
        this.observers = observers;
        this.fromStarted = new long[observers.size()];
        for (int i = 0; i < fromStarted.length; i++) {
            fromStarted[i] = observers.get(i).started(call);
        }
    }

    void ended(ChannelOperation call) {
        for (int i = 0; i < fromStarted.length; i++) {
            observers.get(i).ended(call, fromStarted[i]);
        }
    }
}
