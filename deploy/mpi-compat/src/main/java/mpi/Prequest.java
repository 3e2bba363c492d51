package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that is prepared once and started many times. It outlives its communicator and datatype. */
public final class Prequest extends Request {
    private final Context context;
    private volatile @Nullable Supplier<io.troupe.runtime.Request> call;

    Prequest(Supplier<io.troupe.runtime.Request> call, Errors errors, Context context) {
        super(null, errors, context.remote.first());
        this.call = call;
        this.context = context;
        context.retain();
    }

    @Override
    boolean persists() {
        return call != null;
    }

    @Override
    void release() {
        super.release();
        call = null;
        context.release();
    }

    public void start() throws MPIException {
        errors.run(() -> {
            Supplier<io.troupe.runtime.Request> prepared = call;
            if (prepared == null || active() != null) {
                throw ErrorClass.REQUEST.because(prepared == null ? "the request is null" : "the request is active");
            }
            activate(prepared.get());
        });
    }

    public static void startAll(Prequest[] requests) throws MPIException {
        Job.requireRunning();
        for (Prequest request : requests) {
            request.start();
        }
    }
}
