package io.troupe.rma.internal.server;

import io.troupe.rma.internal.protocol.BatchReader;
import io.troupe.rma.internal.protocol.Entry;
import io.troupe.rma.internal.protocol.Parcel;
import io.troupe.rma.internal.protocol.Reply;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.rma.internal.transport.Message;
import io.troupe.runtime.internal.channel.Channel;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A window's side as a target: it answers each origin's batches, and keeps the lock. Only the actor uses it. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Channel channel;
    private final Exposed exposed;
    private final Courier courier;
    private final IntConsumer onComplete;
    private final LockQueue lock;
    private final @Nullable BatchReader[] readers;
    private final BitSet distrusted = new BitSet();

    /** {@code onComplete} hears of each origin that ends the access epoch which a post opened. */
    public Server(Channel channel, Exposed exposed, Courier courier, IntConsumer onComplete) {
        this.channel = channel;
        this.exposed = exposed;
        this.courier = courier;
        this.onComplete = onComplete;
        this.lock = new LockQueue(courier::grant);
        this.readers = new BatchReader[channel.size()];
    }

    public List<Integer> lockHolders() {
        return lock.holders();
    }

    /** The origin will send nothing more. */
    public void onOriginDone(int origin) {
        readers[origin] = null;
        lock.abandon(origin);
    }

    public void onBatch(Message batch) {
        int origin = batch.from();
        if (distrusted.get(origin)) {
            return;
        }
        BatchReader.Contents contents;
        try {
            contents = readerOf(origin).read(batch.body(), batch.bytes());
        } catch (IllegalArgumentException e) {
            reject(origin, String.valueOf(e.getMessage()));
            return;
        }
        Parcel reply = courier.parcels().take(contents.fetchedBytes());
        Applier applier = new Applier(exposed, batch.body(), reply);
        for (Entry entry : contents.entries()) {
            if (entry instanceof Entry.OnMemory operation) {
                applier.apply(operation);
            } else if (entry instanceof Entry.Lock request) {
                lock.request(origin, request.exclusive(), request.ticket());
            } else if (entry instanceof Entry.Unlock release) {
                lock.release(origin, release.used());
            } else {
                onComplete.accept(origin);
            }
        }
        answer(origin, reply, contents.fetchedBytes(), applier.refused());
    }

    private void answer(int origin, Parcel data, int dataBytes, List<Reply.Refused> refused) {
        if (refused.isEmpty()) {
            courier.reply(origin, Message.Kind.REPLY, data, dataBytes);
        } else {
            byte[] refusals = Reply.encode(refused);
            Parcel reply = data.resized(dataBytes + refusals.length);
            reply.fields().put(dataBytes, refusals);
            courier.reply(origin, Message.Kind.REPLY, reply, reply.capacity());
        }
    }

    /** What follows a lost batch would be applied out of order, or with the wrong types; so none of it is. */
    private void reject(int origin, String why) {
        LOG.warn("Window {} no longer serves {}, which sent a damaged batch: {}", channel, channel.nameOf(origin), why);
        distrusted.set(origin);
        onOriginDone(origin);
        Parcel text = Parcel.of(Reply.encode(why));
        courier.reply(origin, Message.Kind.REJECTION, text, text.capacity());
    }

    private BatchReader readerOf(int origin) {
        BatchReader reader = readers[origin];
        if (reader == null) {
            reader = new BatchReader();
            readers[origin] = reader;
        }
        return reader;
    }
}
