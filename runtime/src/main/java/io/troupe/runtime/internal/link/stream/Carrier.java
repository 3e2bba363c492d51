package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** Moves a {@link ResumableStream} over one connection. The methods are those of a {@link Link}. */
sealed interface Carrier permits SocketCarrier, PacketCarrier {
    LinkKind kind();

    boolean flush();

    boolean poll(Link.FrameHandler handler, boolean readSocket) throws IOException;

    @Nullable
    SelectableChannel socket();

    int prepareToSleep();

    void onTick();

    /** Tells the peer that the link has ended, if that can be done at once. */
    void close();

    /** Drops the connection, which another replaces. */
    void abort();
}
