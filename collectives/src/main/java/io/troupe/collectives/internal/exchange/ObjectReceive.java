package io.troupe.collectives.internal.exchange;

import io.troupe.collectives.internal.call.Messages;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.collectives.internal.objects.ObjectSource;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.MatchingOperation;
import io.troupe.runtime.internal.rank.Receive;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One receive of an object, which makes room for its message when that has matched. */
public final class ObjectReceive {
    private final ObjectCodec codec;
    private final Receive call;

    // Set under the progress lock, and read once the call has ended.
    private int sender = MatchingOperation.NO_RANK;
    private byte @Nullable [] bytes;
    private @Nullable Throwable noRoom;

    /** With a message that a probe has {@code claimed}, it receives that one. */
    public ObjectReceive(Channel channel, ObjectCodec codec, int source, int tag, @Nullable Envelope claimed) {
        Messages.checkSource(channel, source, tag);
        this.codec = codec;
        this.call = new Receive(channel, source, tag, this::roomFor, claimed);
    }

    public Receive call() {
        return call;
    }

    private View roomFor(Status message) {
        sender = message.source();
        try {
            bytes = codec.allocate(message.bytes(), source());
            return Internals.of(Data.of(bytes));
        } catch (TroupeException | OutOfMemoryError e) {
            // The receive then fails as truncated, which lets the sender go.
            noRoom = e;
            return View.EMPTY;
        }
    }

    private ObjectSource source() {
        return new ObjectSource("objects().receive", call.channel(), sender);
    }

    /** Decodes the object, after {@code await} has waited for the call. It is null if no message was received. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // Only the program knows what was sent.
    public <T extends @Nullable Object> T result(Consumer<Receive> await) {
        try {
            await.accept(call);
        } catch (TroupeException e) {
            if (noRoom instanceof OutOfMemoryError heapIsFull) {
                throw heapIsFull;
            }
            throw noRoom instanceof TroupeException tooLarge ? (TroupeException) tooLarge.fillInStackTrace() : e;
        }
        return ObjectCodec.cast(bytes == null ? null : codec.decode(bytes, source()));
    }
}
