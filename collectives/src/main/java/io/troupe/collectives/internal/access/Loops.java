package io.troupe.collectives.internal.access;

import io.troupe.collectives.ElasticLoop;
import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.datatypes.internal.access.HiddenField;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Gives Troupe's other packages what stands behind an {@link ElasticLoop}, which users must not see. */
public final class Loops {

    private static final VarHandle MEMBER =
            HiddenField.of(MethodHandles.lookup(), ElasticLoop.class, "member", LoopMember.class);

    private Loops() {}

    public static LoopMember memberOf(ElasticLoop loop) {
        return (LoopMember) MEMBER.get(loop);
    }
}
