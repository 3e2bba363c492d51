package io.troupe.collectives;

import io.troupe.collectives.internal.engine.Persistent;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.Waiters;
import io.troupe.runtime.internal.request.AnyOf;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.StageOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/**
 * Waiting for and testing several requests. A request that has ended stays so, and is found again by the next call unless
 * the caller takes it out of the list; a persistent request that is not active counts as ended. The "any" and "some"
 * forms give indices, and {@link Request#await()} on those gives the status or throws the failure.
 *
 * <p>An interrupted wait throws a {@link TroupeException} with {@code INTERRUPTED}, and leaves the requests active.
 */
public final class Requests {
    /** How long one node is driven before another's requests are looked at. */
    private static final long SLICE_NANOS = 1_000_000;

    private Requests() {}

    /**
     * Waits until all have ended, so that all their memory is the caller's again, and returns their statuses.
     *
     * @throws TroupeException the first failure, with any others suppressed
     */
    public static List<Status> awaitAll(List<? extends Request> requests) {
        List<Status> statuses = new ArrayList<>(requests.size());
        TroupeException first = null;
        for (Request request : requests) {
            try {
                statuses.add(request.await());
            } catch (TroupeException e) {
                // A request may itself have failed with this reason, on another thread.
                if (e.reason() == Reason.INTERRUPTED && Thread.currentThread().isInterrupted()) {
                    throw e;
                } else if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
        return statuses;
    }

    /** Waits until one has ended, and returns the index of the first that has. The list must not be empty. */
    public static int awaitAny(List<? extends Request> requests) {
        return awaitSome(requests)[0];
    }

    /** Waits until one has ended, and returns the indices of all that have. The list must not be empty. */
    public static int[] awaitSome(List<? extends Request> requests) {
        List<Operation> operations = operations(requests);
        if (operations.isEmpty()) {
            throw new IllegalArgumentException("there is no request to wait for");
        }
        Progress progress = operations.get(0).progress();
        long slice = operations.stream().allMatch(each -> each.progress() == progress) ? Waiters.FOREVER : SLICE_NANOS;
        AnyOf anyEnded = new AnyOf(operations);
        while (!anyEnded.getAsBoolean()) {
            switch (progress.waiters().await(null, anyEnded, slice)) {
                case INTERRUPTED -> throw new TroupeException(Reason.INTERRUPTED, "the wait was interrupted");
                case SHUT_DOWN -> operations.get(0).await();
                case DONE, TIMED_OUT -> {}
            }
        }
        return ended(operations);
    }

    /** Whether all have ended. It never blocks. */
    public static boolean testAll(List<? extends Request> requests) {
        return testSome(requests).length == requests.size();
    }

    /** The index of the first that has ended, if one has. It never blocks. */
    public static OptionalInt testAny(List<? extends Request> requests) {
        return IntStream.of(testSome(requests)).findFirst();
    }

    /** The indices of all that have ended. It never blocks. */
    public static int[] testSome(List<? extends Request> requests) {
        List<Operation> operations = operations(requests);
        operations.stream().filter(each -> !each.isDone()).findFirst().ifPresent(Operation::test);
        return ended(operations);
    }

    /**
     * A request that ends when a stage does, so that work of your own can be awaited among a communicator's calls. A
     * stage that fails gives a {@link TroupeException} with the same reason, or else with its exception as the cause.
     * The stage must not complete with null, and cancelling the request does not reach it.
     */
    public static Request from(Communicator communicator, CompletionStage<Status> stage) {
        return StageOperation.of(communicator.engine.world().progress(), () -> "a request on " + communicator, stage);
    }

    private static List<Operation> operations(List<? extends Request> requests) {
        return requests.stream()
                .map(request -> request instanceof Persistent persistent ? persistent.latest() : (Operation) request)
                .toList();
    }

    private static int[] ended(List<Operation> operations) {
        return IntStream.range(0, operations.size())
                .filter(i -> operations.get(i).isDone())
                .toArray();
    }
}
