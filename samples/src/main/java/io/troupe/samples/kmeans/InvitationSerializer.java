package io.troupe.samples.kmeans;

import akka.serialization.JSerializer;
import io.troupe.samples.kmeans.Runs.Invitation;

/** Carries an invitation between nodes as JSON. It is public because Akka makes it. */
public final class InvitationSerializer extends JSerializer {
    @Override
    public int identifier() {
        return 0x6b6d6e73;
    }

    @Override
    public boolean includeManifest() {
        return false;
    }

    @Override
    public byte[] toBinary(Object invitation) {
        return Json.write(invitation);
    }

    @Override
    public Object fromBinaryJava(byte[] bytes, Class<?> manifest) {
        return Json.read(bytes, Invitation.class);
    }
}
