package io.troupe.runtime.internal.roster;

/** What one rank of a world asks of the cluster. Any thread may call, and no method blocks. */
public interface ControlPlane {
    /** Delivers a notice once and in order, unless either node is lost. */
    void send(int rank, Notice notice);

    /** Delivers a memo likewise. */
    void post(int rank, Memo memo);

    /** Whether the cluster has a downing provider. */
    default boolean givesVerdicts() {
        return false;
    }

    /** Sends a packet of the Artery link, which may be lost. The caller gives the array away. */
    void sendPacket(int rank, byte[] packet);

    /** Every rank has departed or is lost. Notices already sent are still delivered; then all is freed. */
    void worldEnded();
}
