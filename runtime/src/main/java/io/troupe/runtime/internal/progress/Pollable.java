package io.troupe.runtime.internal.progress;

import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** A connection that the driver keeps moving. Every method is called under the progress lock, and none throws. */
public interface Pollable {
    /** From {@link #prepareToSleep}: there is work to do already. */
    int BUSY = -1;

    /** Sends some of what is waiting, and returns whether anything moved. It runs no user code. */
    boolean push();

    /** Handles some of what has arrived, and returns whether anything did. */
    boolean poll(boolean readSocket);

    @Nullable
    SelectableChannel socket();

    /** Whether data arrives on the socket, rather than only wake-ups and the end of the stream. */
    boolean dataOnSocket();

    /** Returns the selection operations that should wake the driver, or {@link #BUSY}. */
    int prepareToSleep();

    void awake();
}
