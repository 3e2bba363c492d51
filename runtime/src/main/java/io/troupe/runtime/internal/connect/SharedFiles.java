package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Token;
import io.troupe.runtime.internal.link.shm.SharedMapping;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The shared files of one route. A connection may break after the peer has taken a file and before this rank has heard so, so
 * each file that was named is kept until the pair has a link.
 */
final class SharedFiles {
    private final Map<Token, SharedMapping> offered = new HashMap<>();
    private Optional<SharedMapping> inUse = Optional.empty();

    void keep(SharedMapping file) {
        offered.put(file.mark(), file);
    }

    /** The file of the route's link, if it has one. */
    Optional<SharedMapping> inUse() {
        return inUse;
    }

    Token markInUse() {
        return inUse.map(SharedMapping::mark).orElse(Token.NONE);
    }

    /** The file with the mark that the peer has named. */
    Optional<SharedMapping> named(Token mark, boolean hasLink) throws ProtocolException {
        Optional<SharedMapping> file = hasLink ? inUse : Optional.ofNullable(offered.get(mark));
        if (!file.map(SharedMapping::mark).orElse(Token.NONE).equals(mark)) {
            throw new ProtocolException("it chose a link that was not offered");
        }
        return file;
    }

    void use(Optional<SharedMapping> chosen) {
        inUse = chosen;
    }

    void dropOthers() {
        offered.clear();
    }
}
