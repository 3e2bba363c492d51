package mpi;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The attribute keys that a program has made for one kind of object. */
final class Keyvals {
    static final Keyvals COMMUNICATORS = new Keyvals();
    static final Keyvals DATATYPES = new Keyvals();
    static final Keyvals WINDOWS = new Keyvals();

    /** Keys below this are predefined. */
    private static final int FIRST = 13;

    private static final AtomicInteger NEXT = new AtomicInteger(FIRST);

    private final Set<Integer> live = ConcurrentHashMap.newKeySet();

    private Keyvals() {}

    int create() {
        int key = NEXT.getAndIncrement();
        live.add(key);
        return key;
    }

    void free(int key) {
        requireLive(key);
        live.remove(key);
    }

    /** Open MPI's class for a bad key is ERR_OTHER, where one would expect ERR_KEYVAL. */
    void requireLive(int key) {
        if (!live.contains(key)) {
            throw ErrorClass.OTHER.because(
                    "keyval " + key + " is predefined, freed, or was not made for this kind of object");
        }
    }

    static void requireKnown(int key) {
        if (key < 0 || key >= NEXT.get()) {
            throw (key == MPI.KEYVAL_INVALID ? ErrorClass.KEYVAL : ErrorClass.OTHER).because(key + " is not a keyval");
        }
    }

    static boolean isPredefined(int key) {
        return key >= 0 && key < FIRST;
    }
}
