package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.LinkKind;
import org.junit.jupiter.api.Nested;

class LinksTest {
    @Nested
    class Shm extends LinkContract {
        Shm() {
            super(LinkKind.SHM);
        }
    }

    @Nested
    class Tcp extends LinkContract {
        Tcp() {
            super(LinkKind.TCP);
        }
    }

    @Nested
    class Artery extends LinkContract {
        Artery() {
            super(LinkKind.ARTERY);
        }
    }
}
