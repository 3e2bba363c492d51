package io.troupe.rma.internal.mapping;

import io.troupe.rma.internal.protocol.MemoryInfo;
import io.troupe.runtime.internal.connect.LinkSettings;
import io.troupe.runtime.internal.rank.Channel;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes and opens the files through which the ranks of one host share a window's memory. Without one, they use messages. */
public final class HostFiles {
    private static final Logger LOG = LoggerFactory.getLogger(HostFiles.class);

    /** What stays free for links and for the host's other programs, or three quarters of a smaller directory. */
    private static final long RESERVED_BYTES = 256 << 20;

    private final Channel channel;

    /** Of the channel, it reads only who the members are. */
    public HostFiles(Channel channel) {
        this.channel = channel;
    }

    /** Null if no other member could map it, or there is no room for it. */
    public @Nullable WindowFile create(long bytes) {
        int openers = (int)
                IntStream.range(0, channel.size()).filter(this::isNeighbour).count();
        LinkSettings settings = settings();

        if (bytes <= 0 || openers == 0 || !settings.link().allowsSharedMemory()) {
            return null;
        }
        removeAbandoned();
        try {
            FileStore store = Files.getFileStore(settings.shmDirectory());
            if (bytes > store.getUsableSpace() - Math.min(store.getTotalSpace() / 4 * 3, RESERVED_BYTES)) {
                throw new IOException("too little of " + settings.shmDirectory() + " would be left");
            }
            return WindowFile.create(settings.shmDirectory(), bytes, channel.rank(), channel.size(), openers);
        } catch (IOException | UnsupportedOperationException e) {
            LOG.info("The {} bytes of a window on {} are private: {}", bytes, channel, e.toString());
            return null;
        }
    }

    /** Null if the member has no file, or is on another host, or its file cannot be mapped. */
    public @Nullable WindowFile open(int member, MemoryInfo memory) {
        UUID name = memory.file();
        try {
            return name != null && isNeighbour(member)
                    ? WindowFile.open(settings().shmDirectory(), name, memory.bytes(), channel.rank(), channel.size())
                    : null;
        } catch (IOException e) {
            LOG.info("A window on {} reaches rank {} by messages: {}", channel, member, e.toString());
            return null;
        }
    }

    /** Removes the files of ranks that were killed while they made a window, of this world or another. */
    public void removeAbandoned() {
        WindowFile.removeAbandoned(settings().shmDirectory());
    }

    private LinkSettings settings() {
        return LinkSettings.from(channel.localRank().environment().config());
    }

    private boolean isNeighbour(int member) {
        return member != channel.rank() && hostOf(member) == hostOf(channel.rank());
    }

    private long hostOf(int member) {
        return channel.localRank()
                .roster()
                .endpointOf(channel.members().worldRank(member))
                .hostId();
    }
}
