package io.troupe.rma;

import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.rma.internal.mapping.WindowFile;
import io.troupe.rma.internal.origin.MappedTarget;
import io.troupe.rma.internal.origin.OriginActor;
import io.troupe.rma.internal.server.TargetActor;
import io.troupe.rma.internal.server.WindowMemory;
import io.troupe.rma.internal.transport.WindowMessage;
import io.troupe.rma.internal.transport.WindowTransport;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOwner;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands the events of a window's channel to its two actors, under the progress lock. */
final class WindowRouter implements ChannelOwner {
    final TargetActor target;
    final OriginActor origin;

    private final WindowTransport transport;
    private final Runnable onClosed;

    WindowRouter(
            Channel channel,
            CommunicatorHandle parent,
            WindowMemory memory,
            @Nullable WindowFile ownFile,
            Map<Integer, MappedTarget> mapped,
            Runnable onClosed) {
        this.transport = new WindowTransport(channel, this::onMessage);
        this.target = new TargetActor(channel, memory, ownFile == null ? null : ownFile.guard(), transport);
        this.origin = new OriginActor(channel, parent, transport, target, mapped);
        this.onClosed = onClosed;
    }

    private void onMessage(WindowMessage message) {
        switch (message.kind()) {
            case BATCH, LINGER, FAREWELL -> target.tell(new TargetActor.Arrived(message));
            case REPLY, REJECTION, GRANT, POST -> origin.tell(new OriginActor.Arrived(message));
        }
    }

    @Override
    public boolean takes(int source, Envelope envelope) {
        transport.onEnvelope(source, envelope);
        return true;
    }

    @Override
    public void onMemberLeft(int member) {
        target.tell(new TargetActor.Left(member));
        origin.tell(new OriginActor.Left(member));
    }

    @Override
    public List<Integer> holders() {
        return target.lockHolders();
    }

    @Override
    public boolean servesUntilRetired() {
        return true;
    }

    @Override
    public void onDeparture() {
        onClosed.run();
        origin.post(new OriginActor.Close());
    }

    @Override
    public void onBroken(Failure why) {
        onClosed.run();
        origin.onBroken(why);
    }

    @Override
    public void onRetired() {
        onClosed.run();
        target.tell(new TargetActor.Retired());
        origin.tell(new OriginActor.Retired());
    }
}
