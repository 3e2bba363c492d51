package io.troupe.datatypes.internal;

/** Opens a {@link Facade}. It is a class apart so that public types do not inherit the method. */
public final class Facades {
    private Facades() {}

    public static <T> T inner(Facade<T> facade) {
        return facade.inner;
    }
}
