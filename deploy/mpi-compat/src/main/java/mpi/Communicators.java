package mpi;

import io.troupe.collectives.Communicator;
import org.jspecify.annotations.Nullable;

/** Translates the calls that make, compare and join communicators. A null context is a null communicator. */
final class Communicators {
    private Communicators() {}

    static @Nullable Context split(Context parent, int color, int key) {
        parent.orRefuse(() -> {
            ErrorClass.ARG.requireNotNegative("color", color == MPI.UNDEFINED ? 0 : color);
            return color;
        });
        return unlessUndefined(parent.core.split(color, key), color);
    }

    static @Nullable Context splitType(Context parent, int type, int key) {
        parent.orRefuse(() -> {
            if (type != Comm.TYPE_SHARED && type != MPI.UNDEFINED) {
                throw ErrorClass.ARG.because("split type " + type + " is neither TYPE_SHARED nor UNDEFINED");
            }
            return type;
        });
        try (Communicator host = parent.core.splitByHost()) {
            return unlessUndefined(host.split(type, key), type);
        }
    }

    private static @Nullable Context unlessUndefined(Communicator made, int color) {
        if (color == MPI.UNDEFINED) {
            made.close();
            return null;
        }
        return Context.of(made);
    }

    static @Nullable Context create(Context parent, Group group) {
        io.troupe.collectives.Group ranks = parent.orRefuse(group::ranks);
        return ErrorClass.GROUP
                .ifRefused(() -> parent.core.create(ranks))
                .map(Context::of)
                .orElse(null);
    }

    static @Nullable Context createGroup(Context parent, Group group, int tag) {
        ErrorClass.TAG.requireNotNegative("tag", tag);
        return Job.current().rankIn(group.ranks()) == MPI.UNDEFINED
                ? null
                : Context.of(ErrorClass.GROUP.ifRefused(() -> parent.core.createAmong(group.ranks(), tag)));
    }

    static int compare(Context one, Context other) {
        if (one == other) {
            return MPI.IDENT;
        }
        int groups = Math.max(
                Group.compare(one.group(one.local), other.group(other.local)),
                Group.compare(one.group(one.remote), other.group(other.remote)));
        return groups == MPI.IDENT ? MPI.CONGRUENT : groups;
    }
}
