package mpi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls on ports and published names, each an inquiry to the job's {@link Directory}. */
final class Ports {
    private Ports() {}

    static String open() {
        return ask(ErrorClass.PORT, Note.Kind.OPEN, "", "", List.of()).port();
    }

    static void close(String port) {
        ask(ErrorClass.PORT, Note.Kind.CLOSE, port, "", List.of());
    }

    static void publish(String name, String port) {
        ask(ErrorClass.SERVICE, Note.Kind.PUBLISH, port, name, List.of());
    }

    static void unpublish(String name, String port) {
        ask(ErrorClass.SERVICE, Note.Kind.UNPUBLISH, port, name, List.of());
    }

    static String lookUp(String name) {
        return ask(ErrorClass.NAME, Note.Kind.LOOKUP, "", name, List.of()).port();
    }

    /** Waits at a port for a group that makes the opposite call, and returns its world ranks. */
    static List<Integer> meet(Note.Kind role, String port, List<Integer> own) {
        return ask(ErrorClass.PORT, role, port, "", own).ranks();
    }

    private static Note ask(ErrorClass refusal, Note.Kind kind, String port, String name, List<Integer> ranks) {
        Note answer = Job.current().service.ask(kind, checked(port), checked(name), ranks);
        if (answer.kind() == Note.Kind.REFUSED) {
            throw refusal.because(answer.name());
        }
        return answer;
    }

    private static String checked(@Nullable String text) {
        if (text == null || text.length() > Note.MAX_TEXT) {
            throw ErrorClass.ARG.because(
                    "a port or service name must be a string of at most " + Note.MAX_TEXT + " characters");
        }
        return text;
    }
}
