package io.troupe.rma;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.Creation;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.mapping.HostFiles;
import io.troupe.rma.internal.mapping.WindowFile;
import io.troupe.rma.internal.origin.MappedTarget;
import io.troupe.rma.internal.origin.OriginActor;
import io.troupe.rma.internal.origin.WindowCall;
import io.troupe.rma.internal.protocol.MemoryInfo;
import io.troupe.rma.internal.server.TargetActor;
import io.troupe.rma.internal.server.WindowMemory;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.request.CallSites;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The callers' side of a window: what never changes, and the way to its two actors. */
final class WindowHandle {
    final Channel channel;

    /** The memories that this rank has mapped, by rank. */
    final Map<Integer, WindowFile> files;

    private final List<MemoryInfo> memories;
    private final WindowRouter router;
    private final CallSites sites;
    private volatile boolean closed;

    private WindowHandle(
            CommunicatorHandle parent,
            String label,
            WindowMemory memory,
            List<MemoryInfo> memories,
            Map<Integer, WindowFile> files) {
        this.channel = new Channel(
                parent.rank(),
                parent.channel().members(),
                parent.rank().roster().name() + "/" + label,
                Signatures.NAMES);
        this.memories = memories;
        this.files = files;
        this.sites = new CallSites(parent.rank().environment().clock());
        Map<Integer, MappedTarget> mapped = new HashMap<>();
        files.forEach((rank, file) -> {
            View bytes = Internals.of(file.memory().data());
            mapped.put(
                    rank,
                    new MappedTarget(
                            WindowMemory.fixed(bytes, memories.get(rank).unit()), file.guard()));
        });
        WindowFile ownFile = files.get(channel.rank());
        this.router = new WindowRouter(channel, parent, memory, ownFile, mapped, () -> {
            closed = true;
            if (ownFile != null) {
                // A rank that could not open the file has left it its name.
                ownFile.unlink();
            }
        });
    }

    /**
     * The collective that makes a window. If {@code memory} throws, it fails the other ranks' calls too.
     *
     * @param file what holds the memory, if other ranks can map it
     */
    static Creation<Window> create(
            CommunicatorHandle parent,
            Supplier<WindowMemory> memory,
            @Nullable WindowFile file,
            Function<WindowHandle, Window> wrap) {
        return parent.orRefuse(() -> {
            WindowMemory own = memory.get();
            MemoryInfo info = file == null ? own.info() : own.info().in(file.name());
            long[] all = new long[MemoryInfo.WORDS * parent.channel().size()];
            return new Creation<>(
                    parent,
                    parent.movements().allgather(Kind.WINDOW, Data.of(info.encode()), Data.of(all)),
                    made -> {
                        List<MemoryInfo> memories = decode(all);
                        WindowHandle handle = new WindowHandle(
                                parent, made.label(), own, memories, map(parent.channel(), memories, file));
                        handle.channel.open(made.parent(), handle.router);
                        parent.rank().spawn("window-target", handle.router.target);
                        parent.rank().spawn("window-origin", handle.router.origin);
                        return wrap.apply(handle);
                    },
                    Window::close);
        });
    }

    private static Map<Integer, WindowFile> map(Channel ranks, List<MemoryInfo> memories, @Nullable WindowFile own) {
        Map<Integer, WindowFile> files = new HashMap<>();
        HostFiles host = new HostFiles(ranks);
        for (int rank = 0; rank < memories.size(); rank++) {
            WindowFile file = rank == ranks.rank() ? own : host.open(rank, memories.get(rank));
            if (file != null) {
                files.put(rank, file);
            }
        }
        return files;
    }

    private static List<MemoryInfo> decode(long[] words) {
        List<MemoryInfo> all = IntStream.range(0, words.length / MemoryInfo.WORDS)
                .mapToObj(rank -> MemoryInfo.decode(words, rank * MemoryInfo.WORDS))
                .toList();
        List<Integer> dynamic = IntStream.range(0, all.size())
                .filter(rank -> all.get(rank).isDynamic())
                .boxed()
                .toList();
        if (!dynamic.isEmpty() && dynamic.size() < all.size()) {
            throw new IllegalArgumentException("only ranks " + dynamic + " asked for a dynamic window");
        }
        return all;
    }

    MemoryInfo memoryOf(int rank) {
        return memories.get(rank);
    }

    Progress progress() {
        return channel.localRank().progress();
    }

    /** Returns the call, started, or throws if it does not fit the window's state. It waits for no other rank. */
    Operation ask(WindowCall call) {
        Reply<Operation> reply = new Reply<>(progress());
        Operation started = reply.ask(() -> router.origin.tell(new OriginActor.Ask(call, reply)));
        if (started instanceof ChannelOperation onChannel) {
            onChannel.noteSite(sites);
        }
        return started;
    }

    /** For a call whose outcome nobody wants. */
    void tell(WindowCall call) {
        router.origin.post(new OriginActor.Ask(call, new Reply<>(progress())));
    }

    /** The program has seen the epoch of its last post end. */
    void endExposure() {
        router.origin.post(new OriginActor.ExposureAwaited());
    }

    long attach(View memory) {
        requireOpen("attach");
        Reply<Long> reply = new Reply<>(progress());
        return reply.ask(() -> router.target.tell(new TargetActor.Attach(memory, reply)));
    }

    void detach(long address) {
        Reply<Long> reply = new Reply<>(progress());
        reply.ask(() -> router.target.tell(new TargetActor.Detach(address, reply)));
    }

    void requireOpen(String call) {
        if (closed) {
            throw Channel.CLOSED.report(call + " on " + channel);
        }
    }

    void close() {
        closed = true;
        router.origin.post(new OriginActor.Close());
    }
}
