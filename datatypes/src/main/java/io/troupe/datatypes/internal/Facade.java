package io.troupe.datatypes.internal;

/** The base of a public type whose workings other Troupe modules need, and users must not see. */
public abstract class Facade<T> {
    final T inner;

    protected Facade(T inner) {
        this.inner = inner;
    }
}
