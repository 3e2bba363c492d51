package io.troupe.rma.internal.server;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.mapping.MemoryGuard;
import io.troupe.rma.internal.protocol.BatchReader;
import io.troupe.rma.internal.protocol.BatchReply;
import io.troupe.rma.internal.protocol.Entry;
import io.troupe.rma.internal.protocol.MessageBuffer;
import io.troupe.rma.internal.protocol.Refusal;
import io.troupe.rma.internal.transport.WindowMessage;
import io.troupe.rma.internal.transport.WindowTransport;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelPeers;
import io.troupe.runtime.internal.rank.LocalCommand;
import io.troupe.runtime.internal.rank.RankActor;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Reply;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A window's side as a target: it owns this rank's memory and its lock, and applies the operations that
 * origins send, this rank among them. It serves until every member has closed the window.
 */
public final class TargetActor extends RankActor<TargetActor.Command> {
    public sealed interface Command extends LocalCommand {}

    public record Arrived(WindowMessage message) implements Command {}

    public record Post(Exposure exposure) implements Command {}

    /** The answer is the memory's address. */
    public record Attach(View memory, Reply<Long> reply) implements Command {}

    public record Detach(long address, Reply<Long> reply) implements Command {}

    /** A member has closed the window, or is gone altogether. It comes behind that member's messages. */
    public record Left(int member) implements Command {}

    /** This rank will post no more. */
    public record Close() implements Command {}

    public record Retired() implements Command {}

    /** It is time to try the guard again. */
    private record Retry() implements Command {}

    private static final Duration RETRY = Duration.ofMillis(1);

    private static final Logger LOG = LoggerFactory.getLogger(TargetActor.class);

    private final Channel channel;
    private final ChannelPeers peers;
    private final WindowMemory memory;
    private final WindowTransport transport;
    private final Applier applier;
    private final @Nullable MemoryGuard guard;
    private final LockQueue lock;

    /** What came from origins, in order, since a batch found the guard taken. Flow control bounds it. */
    private final Queue<Command> held = new ArrayDeque<>();

    private final Map<Integer, BatchReader> readers = new HashMap<>();

    /** The origins that have closed the window, but have batches yet to send here. */
    private final BitSet lingering = new BitSet();

    /** Why each origin that will send nothing more will not. */
    private final Map<Integer, Failure> done = new HashMap<>();

    private @Nullable Exposure exposure;
    private boolean retired;

    /** There is a guard if origins on this host have mapped the memory, and apply operations to it too. */
    public TargetActor(Channel channel, WindowMemory memory, @Nullable MemoryGuard guard, WindowTransport transport) {
        super(channel.localRank());
        this.channel = channel;
        this.peers = channel.peers();
        this.memory = memory;
        this.applier = new Applier(memory);
        this.guard = guard;
        this.transport = transport;
        this.lock = new LockQueue(transport::grant);
    }

    /** Under the progress lock. */
    public List<Integer> lockHolders() {
        return lock.holders();
    }

    @Override
    protected void onCommand(Command command) {
        if (command instanceof Arrived || command instanceof Left) {
            held.add(command);
            if (held.size() == 1) {
                serveHeld();
            }
        } else if (command instanceof Retry) {
            serveHeld();
        } else if (command instanceof Post post) {
            onPost(post.exposure);
        } else if (command instanceof Attach attach) {
            attach.reply.answer(() -> memory.attach(attach.memory));
        } else if (command instanceof Detach detach) {
            detach.reply.answer(() -> memory.detach(detach.address));
        } else if (command instanceof Close) {
            channel.close();
        } else if (command instanceof Retired) {
            retired = true;
        }
    }

    @Override
    protected boolean isFinished() {
        return retired;
    }

    private void serveHeld() {
        while (!held.isEmpty()) {
            if (!serve(held.element())) {
                channel.localRank().after(RETRY, () -> tell(new Retry()));
                return;
            }
            held.remove();
        }
    }

    /** Returns false if another rank has the guard. To wait for it here would keep this rank from hearing of that one's death. */
    private boolean serve(Command command) {
        if (command instanceof Left left) {
            if (peers.isGone(left.member) || !lingering.get(left.member)) {
                onOriginDone(left.member);
            }
        } else if (guard == null) {
            onMessage(((Arrived) command).message);
        } else if (guard.tryEnterAsOwner(peers::isGone)) {
            try {
                onMessage(((Arrived) command).message);
            } finally {
                guard.leave();
            }
        } else {
            int holder = guard.holder();
            if (holder != MemoryGuard.NOBODY) {
                peers.watch(holder);
            }
            return false;
        }
        return true;
    }

    private void onMessage(WindowMessage message) {
        switch (message.kind()) {
            case LINGER -> lingering.set(message.from());
            case FAREWELL -> onOriginDone(message.from());
            default -> {
                if (!done.containsKey(message.from())) {
                    onBatch(message);
                }
                transport.buffers().recycle(message.body());
            }
        }
    }

    private void onPost(Exposure posted) {
        exposure = posted;
        List<Integer> origins = posted.waitingFor();
        posted.start();
        for (int origin : origins) {
            if (peers.isGone(origin)) {
                onOriginDone(origin);
            }
            Failure absence = done.get(origin);
            if (absence == null) {
                transport.signal(origin, WindowMessage.Kind.POST);
            } else {
                posted.onOriginDone(origin, absence);
            }
        }
    }

    private void onOriginDone(int origin) {
        onOriginDone(
                origin,
                peers.isGone(origin)
                        ? peers.whyLeft(origin)
                        : peers.blame(origin, Reason.RANK_LEFT, "has closed the window"));
    }

    private void onOriginDone(int origin, Failure why) {
        if (done.putIfAbsent(origin, why) == null) {
            if (guard != null) {
                guard.bar(origin);
            }
            readers.remove(origin);
            lock.abandon(origin);
            if (exposure != null) {
                exposure.onOriginDone(origin, why);
            }
        }
    }

    private void onBatch(WindowMessage batch) {
        int origin = batch.from();
        BatchReader.Contents contents;
        try {
            contents =
                    readers.computeIfAbsent(origin, first -> new BatchReader()).read(batch.body(), batch.bytes());
        } catch (IllegalArgumentException e) {
            reject(origin, String.valueOf(e.getMessage()));
            return;
        }
        MessageBuffer reply = transport.buffers().take(contents.fetchedBytes());
        List<BatchReply.Refused> refused = new ArrayList<>(0);
        int fetchedBytes = 0;
        for (Entry entry : contents.entries()) {
            if (entry instanceof Entry.OnMemory operation) {
                Refusal refusal = applier.apply(operation, batch.body().data(), 0, reply.data(), fetchedBytes);
                if (refusal != null) {
                    refused.add(new BatchReply.Refused(operation.index(), refusal));
                }
                fetchedBytes += operation.fetches() ? operation.piece().length() : 0;
            } else if (entry instanceof Entry.Lock request) {
                lock.request(origin, request.exclusive(), request.ticket());
            } else if (entry instanceof Entry.Unlock release) {
                lock.release(origin, release.used());
            } else if (exposure != null) {
                exposure.onComplete(origin);
            }
        }
        answer(origin, reply, contents.fetchedBytes(), refused);
    }

    private void answer(int origin, MessageBuffer data, int dataBytes, List<BatchReply.Refused> refused) {
        if (refused.isEmpty()) {
            transport.reply(origin, WindowMessage.Kind.REPLY, data, dataBytes);
        } else {
            byte[] refusals = BatchReply.encode(refused);
            MessageBuffer reply = data.resized(dataBytes + refusals.length);
            reply.fields().put(dataBytes, refusals);
            transport.reply(origin, WindowMessage.Kind.REPLY, reply, reply.capacity());
        }
    }

    /** What follows a lost batch would be applied out of order, or with the wrong types; so none of it is. */
    private void reject(int origin, String why) {
        LOG.warn("Window {} no longer serves {}, which sent a damaged batch: {}", channel, peers.nameOf(origin), why);
        onOriginDone(origin, peers.blame(origin, Reason.OTHER, "sent a damaged batch: " + why));
        MessageBuffer text = MessageBuffer.of(BatchReply.encode(why));
        transport.reply(origin, WindowMessage.Kind.REJECTION, text, text.capacity());
    }
}
