package io.troupe.runtime.internal.link;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Packets to and from one peer through Artery. They keep their order, but any may be lost. Any thread may call. */
public final class PacketChannel implements Connection {
    private final ArteryLimits limits;
    private final Consumer<byte[]> network;
    private final Runnable wake;

    /** Holds the peer's data, its acknowledgements of ours, and repeats. More is dropped like any other loss. */
    private final BlockingQueue<byte[]> arrivals = new ArrayBlockingQueue<>(4 * ArteryLimits.MAX_PACKETS);

    private volatile @Nullable Consumer<byte[]> afterClose;

    /** {@code wake} has the link polled soon. */
    public PacketChannel(ArteryLimits limits, Consumer<byte[]> network, Runnable wake) {
        this.limits = limits;
        this.network = network;
        this.wake = wake;
    }

    public ArteryLimits limits() {
        return limits;
    }

    /** The caller gives the array away. */
    public void send(byte[] packet) {
        network.accept(packet);
    }

    public void onPacket(byte[] packet) {
        Consumer<byte[]> answer = afterClose;
        if (answer != null) {
            answer.accept(packet);
        } else if (arrivals.offer(packet)) {
            wake.run();
        }
    }

    /** How many packets wait to be taken. */
    public int arrived() {
        return arrivals.size();
    }

    public byte[] take() {
        return arrivals.remove();
    }

    public void wake() {
        wake.run();
    }

    /** Later packets go to {@code answer}, on any thread. */
    public void close(Consumer<byte[]> answer) {
        afterClose = answer;
        arrivals.clear();
    }

    @Override
    public void abort() {
        close(packet -> {});
    }
}
