package io.troupe.runtime.internal.protocol;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ImmutableCollectionsSerializers;
import com.esotericsoftware.kryo.util.Pool;
import io.troupe.runtime.TroupeException.Reason;
import java.util.BitSet;
import java.util.List;

/** Control messages and notices as bytes, of the listed classes only and of bounded size and depth. Any thread may call. */
public final class ControlCodec {
    public static final int MAX_BYTES = 4 << 20;

    private static final int MAX_DEPTH = 12;
    private static final int FIRST_BYTES = 256;
    private static final int POOLED = 128;

    /** A class's place is its id on the wire. The first seven keep theirs in every version. */
    static final List<Class<?>> CLASSES = List.of(
            ControlMessage.Application.class,
            ControlMessage.Rejected.class,
            Candidate.class,
            Candidate.Term.class,
            Member.class,
            NodeId.class,
            Endpoint.class,
            ControlMessage.Withdrawal.class,
            ControlMessage.NameInUse.class,
            ControlMessage.NameQuery.class,
            ControlMessage.Pending.class,
            ControlMessage.Proposed.class,
            ControlMessage.Formed.class,
            ControlMessage.Packet.class,
            ControlMessage.Check.class,
            ControlMessage.Gone.class,
            ControlMessage.Question.class,
            ControlMessage.Answer.class,
            byte[].class,
            Notice.Closed.class,
            Notice.SubtreeClosed.class,
            Notice.AllClosed.class,
            Notice.NewParent.class,
            Notice.Departed.class,
            Notice.Ping.class,
            Notice.Pong.class,
            Notice.Voting.class,
            Notice.Announced.class,
            Announcement.Lost.class,
            Announcement.Exited.class,
            Announcement.Revoked.class,
            Announcement.CollectiveFailed.class,
            BitSet.class,
            Reason.class,
            Ballot.Query.class,
            Ballot.Vote.class,
            Ballot.Proposal.class,
            Ballot.Adopted.class,
            Ballot.Decided.class,
            Ballot.Out.class,
            Decision.class,
            Decision.Obstacle.class,
            Signature.class,
            Snapshot.class,
            Snapshot.CollectiveId.class,
            Snapshot.Hold.class,
            Snapshot.Wait.class,
            Snapshot.Finished.class,
            Snapshot.Position.class,
            Snapshot.Holders.class,
            Heartbeat.class,
            Heartbeat.Standing.class,
            Heartbeat.Regard.class,
            Heartbeat.Invitation.class,
            ControlMessage.NoMember.class,
            ControlMessage.Noted.class,
            ControlMessage.LoopFailure.class);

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

    /** The message is a {@link ControlMessage} or a {@link Notice}. */
    public static byte[] encode(Object message) {
        int payload = message instanceof ControlMessage.Packet packet ? packet.bytes().length : 0;
        Output output = new Output(Math.min(FIRST_BYTES + payload, MAX_BYTES), MAX_BYTES);
        Kryo kryo = KRYOS.obtain();
        kryo.writeClassAndObject(output, message);
        // One that threw is not put back: it may have stopped at any depth.
        KRYOS.free(kryo);
        return output.toBytes();
    }

    /** Throws a {@link RuntimeException} if the bytes hold anything else. */
    public static <T> T decode(byte[] bytes, Class<T> type) {
        if (bytes.length > MAX_BYTES) {
            throw new KryoException(
                    "a control message of " + bytes.length + " bytes is over the limit of " + MAX_BYTES);
        }
        Kryo kryo = KRYOS.obtain();
        Object decoded = kryo.readClassAndObject(new Input(bytes));
        KRYOS.free(kryo);
        if (!type.isInstance(decoded)) {
            throw new KryoException("the bytes hold something other than a " + type.getSimpleName());
        }
        return type.cast(decoded);
    }
}
