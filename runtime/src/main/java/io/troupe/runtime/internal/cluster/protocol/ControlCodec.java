package io.troupe.runtime.internal.cluster.protocol;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ImmutableCollectionsSerializers;
import com.esotericsoftware.kryo.util.Pool;
import io.troupe.runtime.internal.agreement.Ballot;
import io.troupe.runtime.internal.agreement.Decision;
import io.troupe.runtime.internal.channel.Signature;
import io.troupe.runtime.internal.roster.Endpoint;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.stall.Enquiry;
import io.troupe.runtime.internal.stall.Snapshot;
import java.util.List;

/** Control messages as Kryo bytes, of the listed classes only and of bounded size and depth. Any thread may call. */
public final class ControlCodec {
    static final int MAX_BYTES = 4 << 20;
    private static final int MAX_DEPTH = 12;
    private static final int HEADER_BYTES = 256;
    private static final int POOLED = 128;

    /** A class's place is its id on the wire: add at the end. */
    static final List<Class<?>> CLASSES = List.of(
            ControlMessage.Status.class,
            NodeId.class,
            Candidate.class,
            Candidate.Term.class,
            Endpoint.class,
            Proposal.class,
            Standing.Absent.class,
            Standing.Seeking.class,
            Standing.Proposing.class,
            Standing.Promised.class,
            Standing.Holding.class,
            Standing.Refused.class,
            ControlMessage.Letter.class,
            ControlMessage.Receipt.class,
            ControlMessage.Gone.class,
            ControlMessage.Packet.class,
            byte[].class,
            Notice.class,
            Notice.Kind.class,
            News.Opened.class,
            News.Noticed.class,
            News.Exiting.class,
            News.Posted.class,
            Ballot.Addressed.class,
            Ballot.Query.class,
            Ballot.Vote.class,
            Ballot.Proposal.class,
            Ballot.Adopted.class,
            Ballot.Decided.class,
            Ballot.Out.class,
            Decision.class,
            Decision.Obstacle.class,
            Enquiry.Question.class,
            Enquiry.Answer.class,
            Signature.class,
            Snapshot.class,
            Snapshot.TurnId.class,
            Snapshot.Hold.class,
            Snapshot.Wait.class,
            Snapshot.Finished.class,
            Snapshot.Position.class,
            Snapshot.Lock.class);

    private static final Pool<Kryo> KRYOS = new Pool<>(true, false, POOLED) {
        @Override
        protected Kryo create() {
            Kryo kryo = new Kryo();
            kryo.setMaxDepth(MAX_DEPTH);
            ImmutableCollectionsSerializers.registerSerializers(kryo);
            CLASSES.forEach(kryo::register);
            return kryo;
        }
    };

    private ControlCodec() {}

    public static byte[] encode(ControlMessage message) {
        int payload = message instanceof ControlMessage.Packet packet ? packet.bytes().length : 0;
        Output output = new Output(Math.min(HEADER_BYTES + payload, MAX_BYTES), MAX_BYTES);
        Kryo kryo = KRYOS.obtain();
        kryo.writeClassAndObject(output, message);
        // One that threw is not put back: it may have stopped at any depth.
        KRYOS.free(kryo);
        return output.toBytes();
    }

    /** Throws a {@link RuntimeException} if the bytes are not a control message. */
    public static ControlMessage decode(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw new KryoException(
                    "a control message of " + bytes.length + " bytes is over the limit of " + MAX_BYTES);
        }
        Kryo kryo = KRYOS.obtain();
        Object decoded = kryo.readClassAndObject(new Input(bytes));
        KRYOS.free(kryo);
        if (decoded instanceof ControlMessage message) {
            return message;
        }
        throw new KryoException("the bytes hold something other than a control message");
    }
}
