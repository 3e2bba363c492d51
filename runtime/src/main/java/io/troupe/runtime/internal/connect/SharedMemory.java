package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Token;
import io.troupe.runtime.internal.link.shm.OutboxFile;
import io.troupe.runtime.internal.link.shm.ShmLink;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One rank's part in the memory that its world shares on its host. On the connector's thread. */
final class SharedMemory {
    private static final Logger LOG = LoggerFactory.getLogger(SharedMemory.class);

    private final ConnectorContext context;
    private final Roster roster;
    private final int rank;

    /** The world's ranks on this host, in order. */
    private final int[] neighbours;

    private @Nullable OutboxFile file;
    private Token mark = Token.NONE;
    private String problem = "";
    private boolean tried;

    SharedMemory(ConnectorContext context, Roster roster, int rank) {
        this.context = context;
        this.roster = roster;
        this.rank = rank;
        this.neighbours = IntStream.range(0, roster.size())
                .filter(member -> member == rank || roster.endpointOf(member).hostId() == context.endpoint.hostId())
                .toArray();
    }

    /** Every rank joins as its world forms, whether or not it will talk to a neighbour, so that the file soon needs no name. */
    void join() {
        boolean wanted =
                !tried && neighbours.length > 1 && context.settings.link().allowsSharedMemory();
        tried = true;
        if (wanted) {
            Token name = context.prover().fileName(roster.secret(), roster.id(), context.endpoint.hostId());
            Token own = context.prover().nonce();
            try {
                file = OutboxFile.join(
                        context.settings.shmDirectory(),
                        name,
                        placeOf(rank),
                        neighbours.length,
                        context.settings.ring(),
                        own);
                mark = own;
            } catch (IOException e) {
                problem = "cannot make a file in troupe.shm.directory: " + e;
                LOG.info("Rank {} of {} shares no memory: {}", rank, roster, problem);
            }
        }
    }

    /** What a peer knows this rank's outbox by, or {@link Token#NONE} if it has none that the peer could map. */
    Token markFor(int peer) {
        join();
        return placeOf(peer) < 0 ? Token.NONE : mark;
    }

    /** Why it has no outbox, if it tried to make one. */
    String problem() {
        return problem;
    }

    ShmLink.Pair pairWith(int peer, Token peersMark) throws IOException {
        join();
        if (file == null || placeOf(peer) < 0) {
            throw new IOException("this rank has no file that rank " + peer + " could share");
        }
        return file.pairWith(placeOf(peer), peersMark);
    }

    void onGone(int peer) {
        if (file != null && placeOf(peer) >= 0) {
            file.onGone(placeOf(peer));
        }
    }

    void close() {
        tried = true;
        if (file != null) {
            file.close();
            file = null;
        }
    }

    private int placeOf(int member) {
        return Arrays.binarySearch(neighbours, member);
    }
}
