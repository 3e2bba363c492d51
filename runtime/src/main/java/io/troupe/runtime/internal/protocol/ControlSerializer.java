package io.troupe.runtime.internal.protocol;

import akka.serialization.SerializerWithStringManifest;
import java.io.NotSerializableException;
import org.slf4j.LoggerFactory;

/** Akka builds this in every system that has Troupe on its class path, so Kryo is not loaded until a message comes. */
public final class ControlSerializer extends SerializerWithStringManifest {
    /** "Trou" in ASCII. */
    private static final int IDENTIFIER = 0x54726f75;

    @Override
    public int identifier() {
        return IDENTIFIER;
    }

    @Override
    public String manifest(Object message) {
        return "";
    }

    /** Artery would drop the message with no word in a job's log, or end the JVM over a class that does not link. */
    @Override
    public byte[] toBinary(Object message) {
        try {
            return ControlCodec.encode(message);
        } catch (RuntimeException | LinkageError failure) {
            String problem =
                    "the control message " + message.getClass().getSimpleName() + " cannot be serialized: " + failure;
            LoggerFactory.getLogger(ControlSerializer.class).error(problem, failure);
            throw new IllegalArgumentException(problem, failure);
        }
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
        try {
            return ControlCodec.decode(bytes, ControlMessage.class);
        } catch (RuntimeException | LinkageError damaged) {
            NotSerializableException refusal =
                    new NotSerializableException("not a control message of Troupe's: " + damaged.getMessage());
            refusal.initCause(damaged);
            throw refusal;
        }
    }
}
