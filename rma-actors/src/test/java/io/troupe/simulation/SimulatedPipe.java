package io.troupe.simulation;

import io.troupe.runtime.internal.link.Pipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One end of a connection. It holds a bounded number of bytes, and delivers them late and cut at any point. */
final class SimulatedPipe implements Pipe {
    private final Network network;
    private final SimulatedNode node;
    private final ArrayDeque<ByteBuffer> arrived = new ArrayDeque<>();
    private SimulatedPipe other = this;
    private int unreadByOther;
    private boolean ended;
    private boolean reset;
    private boolean closed;
    private boolean silent;

    private SimulatedPipe(Network network, SimulatedNode node) {
        this.network = network;
        this.node = node;
    }

    /** Returns the end on {@code one}. */
    static SimulatedPipe between(Network network, SimulatedNode one, SimulatedNode another) {
        SimulatedPipe end = new SimulatedPipe(network, one);
        end.other = new SimulatedPipe(network, another);
        end.other.other = end;
        return end;
    }

    SimulatedNode node() {
        return node;
    }

    SimulatedPipe other() {
        return other;
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void abort() {
        if (!closed) {
            closed = true;
            network.deliver(node, other.node, () -> other.ended = !silent);
        }
    }

    /** Nothing more arrives at either end, not even the end of the stream. */
    void silence() {
        silent = true;
        other.silent = true;
    }

    /** What was on its way is lost. */
    void reset() {
        reset = true;
        node.wake();
        network.deliver(node, other.node, () -> other.reset = true);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (reset) {
            throw new IOException("Connection reset");
        }
        ByteBuffer next = arrived.peek();
        if (next == null) {
            return ended ? -1 : 0;
        }
        int bytes = Math.min(next.remaining(), into.remaining());
        into.put(next.slice(next.position(), bytes));
        if (!next.position(next.position() + bytes).hasRemaining()) {
            arrived.remove();
        }
        other.unreadByOther -= bytes;
        other.node.wake();
        if (network.resetChance > 0 && network.events.chance(network.resetChance)) {
            reset();
        }
        return bytes;
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        if (reset || (ended && unreadByOther >= network.bufferBytes)) {
            throw new IOException("Broken pipe");
        }
        if (from.remaining() == Long.BYTES) {
            network.signals++;
        } else {
            network.writes++;
        }
        while (from.hasRemaining() && unreadByOther < network.bufferBytes) {
            int most = Math.min(from.remaining(), network.bufferBytes - unreadByOther);
            byte[] piece =
                    new byte[network.events.chance(network.cutChance) ? 1 + network.events.random.nextInt(most) : most];
            from.get(piece);
            unreadByOther += piece.length;
            network.events.fold(piece.length);
            network.deliver(node, other.node, () -> {
                if (!silent) {
                    other.arrived.add(ByteBuffer.wrap(piece));
                }
            });
        }
        return !from.hasRemaining();
    }

    @Override
    public boolean mayHoldInput() {
        return !arrived.isEmpty() || ended || reset;
    }

    @Override
    public @Nullable SocketChannel socket() {
        return null;
    }

    @Override
    public int readAwaits() {
        return SelectionKey.OP_READ;
    }

    @Override
    public int writeAwaits() {
        return SelectionKey.OP_WRITE;
    }
}
