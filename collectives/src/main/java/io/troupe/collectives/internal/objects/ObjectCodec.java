package io.troupe.collectives.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.typed.ActorSystem;
import com.esotericsoftware.kryo.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.io.KryoBufferUnderflowException;
import com.esotericsoftware.kryo.io.Output;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Turns objects into bytes and back on the calling thread, for one rank of a world. It is thread-safe. */
public final class ObjectCodec {
    private static final byte OBJECT = (byte) 0xB1;
    private static final byte FAILURE = (byte) 0xB2;
    private static final int FIRST_BUFFER_BYTES = 256;
    private static final int MAX_REASON_CHARS = 300;

    private final ObjectSettings settings;
    private final AllowList allowed;
    private final int ofSettings;

    /** A Kryo that has thrown is not put back. */
    private final Queue<GuardedKryo> idle = new ConcurrentLinkedQueue<>();

    ObjectCodec(ObjectSettings settings, ClassLoader loader) {
        this.settings = settings;
        this.ofSettings = Objects.hash(settings.allow(), settings.maxBytes(), settings.maxDepth());
        this.allowed = new AllowList(settings.allow(), loader);
    }

    public static ObjectCodec of(ActorSystem<?> system) {
        return new ObjectCodec(
                ObjectSettings.from(system.settings().config()),
                system.dynamicAccess().classLoader());
    }

    public void allow(Class<?> type) {
        allowed.add(type);
    }

    /** Ranks with the same one allow the same classes, within the same limits. */
    public int fingerprint() {
        return ofSettings + allowed.fingerprint();
    }

    /** What arrives has the type, and the nullness, that the program gave its peers' calls. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    public static <T extends @Nullable Object> T cast(@Nullable Object value) {
        return (T) value;
    }

    /** Throws {@link IllegalArgumentException} if the value cannot travel. */
    public byte[] encode(@Nullable Object value) {
        GuardedKryo kryo = borrow();
        Output output = new Output(FIRST_BUFFER_BYTES, settings.maxBytes());
        try {
            output.writeByte(OBJECT);
            kryo.writeClassAndObject(output, value);
            kryo.enumSets.requireNoneShared();
        } catch (RuntimeException | StackOverflowError | LinkageError e) {
            throw new IllegalArgumentException("the object cannot be sent: " + explain(e), e);
        }
        idle.add(kryo);
        return output.toBytes();
    }

    /** What stands in for an object that could not be encoded. Decoding it throws the reason. */
    public byte[] apology(String reason) {
        byte[] bytes = (" " + reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS))).getBytes(UTF_8);
        bytes[0] = FAILURE;
        return bytes;
    }

    /** Room for an object that a peer has announced. */
    public byte[] allocate(long bytes, ObjectSource origin) {
        if (bytes < 0 || bytes > settings.maxBytes()) {
            throw origin.failure(Reason.OTHER, "its " + bytes + " bytes are over " + settings.sizeLimit(), null);
        }
        return new byte[(int) bytes];
    }

    /** Throws {@link TroupeException} if the bytes are not exactly one allowed object. */
    public @Nullable Object decode(byte[] bytes, ObjectSource origin) {
        if (bytes.length > 0 && bytes[0] == FAILURE) {
            throw origin.failure(Reason.PEER_FAILED, new String(bytes, 1, bytes.length - 1, UTF_8), null);
        }
        if (bytes.length == 0 || bytes[0] != OBJECT) {
            throw origin.failure(Reason.MISMATCH, "the message was not sent through objects()", null);
        }
        GuardedKryo kryo = borrow();
        GuardedInput input = new GuardedInput(bytes, kryo, new HashBudget(settings));
        try {
            input.skip(1);
            Object value = input.graph.read();
            if (input.position() != bytes.length) {
                throw new CodecException("it ends after " + input.position() + " of its " + bytes.length + " bytes");
            }
            idle.add(kryo);
            return value;
        } catch (RuntimeException | StackOverflowError | LinkageError e) {
            throw origin.failure(Reason.OTHER, explain(e), e);
        }
    }

    private GuardedKryo borrow() {
        GuardedKryo kryo = idle.poll();
        return kryo != null ? kryo : new GuardedKryo(allowed, settings.maxDepth());
    }

    /** Kryo wraps what goes wrong once for each level that it was in. */
    private String explain(Throwable thrown) {
        if (thrown instanceof CodecException refused) {
            return refused.why();
        } else if (thrown instanceof KryoBufferOverflowException) {
            return "it is larger than " + settings.sizeLimit();
        } else if (thrown instanceof KryoBufferUnderflowException) {
            return "its bytes end too soon";
        } else if (String.valueOf(thrown.getMessage()).startsWith("Max depth exceeded")) {
            return "it is nested deeper than the limit of " + settings.maxDepth() + " (" + ObjectSettings.MAX_DEPTH
                    + ")";
        } else if (thrown instanceof StackOverflowError) {
            return "it is nested too deeply for this thread's stack";
        }
        return thrown.getCause() == null ? thrown.toString() : explain(thrown.getCause());
    }
}
