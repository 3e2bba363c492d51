package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.ArteryLimits;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.progress.Clock;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A stream over packets that may be lost. A gap is a break: the receiver drops what follows it, and the sender goes on from the
 * receiver's position. A loss at the tail shows no gap, so after a silence the sender probes with an empty packet.
 */
final class PacketCarrier implements Carrier {
    private static final long FIRST_PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_PROBE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Nothing acknowledges the last packet, so it is sent several times. */
    private static final int FAREWELLS = 3;

    private final PacketChannel channel;
    private final ArteryLimits limits;
    private final ResumableStream stream;
    private final SendBuffer sending;
    private final Clock clock;

    /** Where each unacknowledged packet ends. */
    private final ArrayDeque<Long> inFlight = new ArrayDeque<>();

    private int attempt;
    private int gapIn = Packet.NO_GAP;
    private boolean ackOwed;
    private boolean heard;
    private boolean peerClosed;
    private long probeIntervalNanos;
    private long probeAtNanos;

    /** A sum of probe intervals rather than elapsed time, so that a pause of our own is not held against the peer. */
    private long silentNanos;

    private volatile boolean alarmSet;

    PacketCarrier(PacketChannel channel, ResumableStream stream, Clock clock) {
        this.channel = channel;
        this.limits = channel.limits();
        this.stream = stream;
        this.sending = stream.sending;
        this.clock = clock;
        sending.rewind();
        restartProbe();
        // The first packet turns the peer to Artery too.
        send(Packet.Kind.DATA, 0);
    }

    @Override
    public LinkKind kind() {
        return LinkKind.ARTERY;
    }

    @Override
    public boolean flush() {
        if (!awaitsAck()) {
            restartProbe();
        }
        long room;
        while (!peerClosed
                && sending.unsentBytes() > 0
                && inFlight.size() < limits.packets()
                && (room = limits.windowBytes() - (sending.sent() - sending.acknowledged())) > 0) {
            send(Packet.Kind.DATA, (int) Math.min(room, limits.payloadBytes()));
            inFlight.add(sending.sent());
        }
        if (awaitsAck() && !alarmSet) {
            alarmSet = true;
            clock.schedule(Duration.ofNanos(Math.max(0, probeAtNanos - clock.nanos())), () -> {
                alarmSet = false;
                channel.wake();
            });
        }
        return peerClosed || sending.unsentBytes() == 0;
    }

    @Override
    public boolean poll(Link.FrameHandler handler, boolean readSocket) throws IOException {
        int packets = channel.arrived();
        // The handler may close the link, which empties the channel.
        for (int i = 0; i < packets && channel.arrived() > 0; i++) {
            onPacket(Packet.decode(channel.take()), handler);
        }
        if (peerClosed) {
            throw new EOFException("the peer closed the link");
        }
        probeIfDue();
        flush();
        if (ackOwed) {
            send(Packet.Kind.ACK, 0);
        }
        return packets > 0;
    }

    private void onPacket(Packet packet, Link.FrameHandler handler) throws IOException {
        heard = true;
        silentNanos = 0;
        if (stream.acknowledge(packet.received())) {
            restartProbe();
        }
        if (packet.gapIn() == attempt) {
            attempt = (attempt + 1) & Integer.MAX_VALUE;
            sending.rewind();
            inFlight.clear();
        }
        FrameReader reader = stream.receiving;
        ByteBuffer payload = packet.payload();
        long repeated = reader.received() - packet.position();
        if (repeated >= 0) {
            payload.position((int) Math.min(repeated, payload.limit()));
            while (payload.hasRemaining()) {
                int bytes = Math.min(payload.remaining(), reader.room().remaining());
                reader.room().put(payload.slice(payload.position(), bytes));
                payload.position(payload.position() + bytes);
                reader.deliver(handler);
            }
        } else if (packet.kind() == Packet.Kind.DATA) {
            gapIn = packet.attempt();
        }
        while (!inFlight.isEmpty() && inFlight.element() <= sending.acknowledged()) {
            inFlight.remove();
        }
        ackOwed |= packet.kind() == Packet.Kind.DATA;
        peerClosed |= packet.kind() == Packet.Kind.END;
    }

    private void probeIfDue() throws IOException {
        if (!awaitsAck() || clock.nanos() - probeAtNanos < 0) {
            return;
        }
        silentNanos += probeIntervalNanos;
        if (silentNanos > limits.ackTimeout().toNanos()) {
            throw new IOException("the peer has acknowledged nothing over Artery for "
                    + limits.ackTimeout().toMillis() + " ms (troupe.artery.ack-timeout)");
        }
        probeIntervalNanos = Math.min(2 * probeIntervalNanos, LONGEST_PROBE_NANOS);
        probeAtNanos = clock.nanos() + probeIntervalNanos;
        send(Packet.Kind.DATA, 0);
    }

    /** Otherwise no timer is needed. */
    private boolean awaitsAck() {
        return !peerClosed && (!heard || sending.sent() > sending.acknowledged());
    }

    private void restartProbe() {
        silentNanos = 0;
        probeIntervalNanos = FIRST_PROBE_NANOS;
        probeAtNanos = clock.nanos() + probeIntervalNanos;
    }

    private void send(Packet.Kind kind, int mostBytes) {
        channel.send(encode(kind, mostBytes));
    }

    private byte[] encode(Packet.Kind kind, int mostBytes) {
        ByteBuffer unsent = sending.unsent();
        int bytes = Math.min(mostBytes, unsent.remaining());
        Packet packet = new Packet(
                kind,
                sending.sent(),
                stream.receiving.received(),
                attempt,
                gapIn,
                unsent.slice(unsent.position(), bytes));
        sending.onSent(bytes);
        gapIn = Packet.NO_GAP;
        ackOwed = false;
        return packet.encode();
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return null;
    }

    @Override
    public int prepareToSleep() {
        flush();
        return channel.arrived() > 0 || peerClosed ? Link.BUSY : 0;
    }

    /** Artery looks after its own connections. */
    @Override
    public void onTick() {}

    @Override
    public void close() {
        byte[] farewell = encode(Packet.Kind.END, 0);
        // A peer that still sends data has missed the farewell.
        channel.close(packet -> {
            if (Packet.isData(packet)) {
                channel.send(farewell.clone());
            }
        });
        for (int i = 0; i < FAREWELLS && !peerClosed; i++) {
            channel.send(farewell.clone());
        }
        peerClosed = true;
    }

    @Override
    public void abort() {
        channel.abort();
    }
}
