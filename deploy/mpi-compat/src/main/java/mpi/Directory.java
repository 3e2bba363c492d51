package mpi;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The job's open ports and published names. It is told of one inquiry at a time, and may answer it later. */
final class Directory {
    private record Caller(Note note, Consumer<Note> answer) {}

    /** For each open port, the groups that wait there: all to accept, or all to connect. */
    private final Map<String, Queue<Caller>> ports = new HashMap<>();

    private final Map<String, String> names = new HashMap<>();
    private long opened;

    void handle(Note note, Consumer<Note> answer) {
        switch (note.kind()) {
            case OPEN -> answer.accept(open());
            case CLOSE -> answer.accept(close(note.port()));
            case ACCEPT, CONNECT -> meet(new Caller(note, answer));
            case PUBLISH -> answer.accept(publish(note.name(), note.port()));
            case UNPUBLISH -> answer.accept(found(note.name(), names.remove(note.name())));
            case LOOKUP -> answer.accept(found(note.name(), names.get(note.name())));
            default -> answer.accept(Note.refused(note.kind() + " is not an inquiry"));
        }
    }

    private Note open() {
        String port = "troupe-port-" + ++opened;
        ports.put(port, new ArrayDeque<>());
        return Note.done(port, List.of());
    }

    private Note close(String port) {
        Queue<Caller> waiting = ports.remove(port);
        if (waiting == null) {
            return notOpen(port);
        }
        waiting.forEach(caller -> caller.answer.accept(notOpen(port)));
        return Note.done(port, List.of());
    }

    private void meet(Caller caller) {
        String port = caller.note.port();
        Queue<Caller> waiting = ports.get(port);
        if (waiting == null) {
            caller.answer.accept(notOpen(port));
        } else if (waiting.isEmpty() || waiting.element().note.kind() == caller.note.kind()) {
            waiting.add(caller);
        } else {
            Caller other = waiting.remove();
            other.answer.accept(Note.done(port, caller.note.ranks()));
            caller.answer.accept(Note.done(port, other.note.ranks()));
        }
    }

    private Note publish(String name, String port) {
        return names.putIfAbsent(name, port) == null
                ? Note.done(port, List.of())
                : Note.refused("the name \"" + name + "\" is published already");
    }

    private static Note found(String name, @Nullable String port) {
        return port == null
                ? Note.refused("the name \"" + name + "\" is not published in this job")
                : Note.done(port, List.of());
    }

    private static Note notOpen(String port) {
        return Note.refused("the port \"" + port + "\" is not open in this job");
    }
}
