package mpi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends this process for a fatal error or an abort. The launcher then ends the rest of the job. */
final class Exit {
    /** The code that the job is already ending with. Errors that follow from that are not news. */
    private static final AtomicReference<@Nullable Integer> CODE = new AtomicReference<>();

    private Exit() {}

    static void fatal(int code, String why) {
        if (CODE.compareAndSet(null, code)) {
            report(currentCall() + " failed under a fatal error handler: " + why);
        }
        now();
    }

    static void abort(int code) {
        if (CODE.compareAndSet(null, code)) {
            report("the program aborted the job with code " + code);
            Job.current().service.announceAbort(code);
        }
        now();
    }

    static void expect(int code) {
        CODE.compareAndSet(null, code);
    }

    static void now() {
        System.out.flush();
        System.exit(requireNonNull(CODE.get()));
    }

    private static void report(String what) {
        System.err.println("mpi: rank " + Job.current().rank() + ": " + what.replace('\n', ' '));
    }

    /** The method that the program called, and where from. */
    private static String currentCall() {
        List<StackWalker.StackFrame> frames = StackWalker.getInstance().walk(Stream::toList);
        int call = IntStream.range(0, frames.size())
                .filter(i -> frames.get(i).getClassName().matches("mpi\\.[^.]+"))
                .max()
                .orElseThrow();
        String name = frames.get(call).getClassName() + "." + frames.get(call).getMethodName();
        return call + 1 < frames.size() ? name + " at " + frames.get(call + 1) : name;
    }
}
