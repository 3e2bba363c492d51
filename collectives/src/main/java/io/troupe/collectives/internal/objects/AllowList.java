package io.troupe.collectives.internal.objects;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The users' classes that one rank of a world lets travel. Names decide, so a refused class is never even loaded. */
final class AllowList {
    private final Map<String, Class<?>> given = new ConcurrentHashMap<>();
    private final List<String> configured;
    private final ClassLoader loader;

    AllowList(List<String> configured, ClassLoader loader) {
        this.configured = configured;
        this.loader = loader;
    }

    /** A sealed type brings the types that it permits. */
    void add(Class<?> type) {
        if (type.isArray()) {
            add(type.getComponentType());
        } else if (given.put(type.getName(), type) == null && type.isSealed()) {
            List.of(type.getPermittedSubclasses()).forEach(this::add);
        }
    }

    void require(Class<?> type) {
        if (type.isHidden()) {
            throw new Refusal(type.getName() + " is a lambda, which cannot travel; use a record or an enum");
        }
        requireName(type.getName());
    }

    /** Loads an allowed class without initialising it. */
    Class<?> resolve(String name) {
        requireName(name);
        Class<?> type = given.get(name);
        try {
            return type != null ? type : Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new Refusal("class " + name + " is allowed, but is not on this rank's class path");
        }
    }

    private void requireName(String name) {
        String wholePackage = name.substring(0, name.lastIndexOf('.') + 1) + "*";
        if (!given.containsKey(name) && !configured.contains(name) && !configured.contains(wholePackage)) {
            throw new Refusal("class " + name + " is not allowed; pass it to objects().allow, or list it in "
                    + ObjectSettings.ALLOW);
        }
    }
}
