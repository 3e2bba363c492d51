package io.troupe.collectives;

import io.troupe.collectives.internal.engine.PersistentHandle;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.request.AnyOf;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.StageOperation;
import io.troupe.runtime.internal.request.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Waiting for and testing several requests. A request that has ended stays so, and is found again by the next call unless
 * the caller takes it out of the list; a persistent request that is not active counts as ended. The "any" and "some"
 * forms give indices, and {@link Request#await()} on those gives the status or throws the failure.
 *
 * <p>An interrupted wait throws a {@link TroupeException} with {@code INTERRUPTED}, and leaves the requests active.
 */
public final class Requests {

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

    /**
     * {@link #awaitAll} without blocking, as an actor needs it: one stage that completes when all have ended, with their
     * statuses or with the first failure. A persistent request stands for its latest start. Callbacks run as {@link
     * Request#toCompletionStage()} says, and cancelling the stage cancels no call.
     */
    public static CompletionStage<List<Status>> allOf(List<? extends Request> requests) {
        List<CompletableFuture<Status>> stages = requests.stream()
                .map(request -> request.toCompletionStage().toCompletableFuture())
                .toList();
        return CompletableFuture.allOf(stages.toArray(CompletableFuture<?>[]::new))
                .handle((none, anyFailure) -> statusesOf(stages));
    }

    private static List<Status> statusesOf(List<CompletableFuture<Status>> ended) {
        List<Throwable> failures = ended.stream()
                .flatMap(stage -> stage.handle((status, thrown) -> Stream.ofNullable(thrown))
                        .join())
                .map(thrown -> thrown instanceof CompletionException
                        ? Objects.requireNonNullElse(thrown.getCause(), thrown)
                        : thrown)
                .distinct()
                .toList();
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
            throw new CompletionException(failures.get(0));
        }
        return ended.stream().map(CompletableFuture::join).toList();
    }

    /** Waits until one has ended, and returns the index of the first that has. The list must not be empty. */
    public static int awaitAny(List<? extends Request> requests) {
        return awaitSome(requests)[0];
    }

    /** Waits until one has ended, and returns the indices of all that have. The list must not be empty. */
    public static int[] awaitSome(List<? extends Request> requests) {
        if (requests.isEmpty()) {
            throw new IllegalArgumentException("there is no request to wait for");
        }
        List<Operation> own = requests.stream()
                .flatMap(request -> Stream.ofNullable(operationOf(request)))
                .toList();
        if (own.size() == requests.size()
                && own.stream().allMatch(each -> each.progress() == own.get(0).progress())) {
            switch (own.get(0).progress().await(null, new AnyOf(own), Progress.FOREVER)) {
                case INTERRUPTED -> throw new TroupeException(Reason.INTERRUPTED, "the wait was interrupted");
                case SHUT_DOWN -> own.get(0).await();
                case DONE, TIMED_OUT -> {}
            }
        } else {
            Stages.await(
                    CompletableFuture.anyOf(requests.stream()
                            .map(request -> request.toCompletionStage()
                                    .handle((status, failure) -> true)
                                    .toCompletableFuture())
                            .toArray(CompletableFuture<?>[]::new)),
                    "waiting for a request");
        }
        return ended(requests);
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
        requests.stream().filter(request -> !hasEnded(request)).findFirst().ifPresent(Request::test);
        return ended(requests);
    }

    /**
     * A request that ends when a stage does, so that work of your own can be awaited among a communicator's calls. A
     * stage that fails gives a {@link TroupeException} with the same reason, or else with its exception as the cause.
     * The stage must not complete with null, and cancelling the request does not reach it.
     */
    public static Request from(Communicator communicator, CompletionStage<Status> stage) {
        return StageOperation.of(
                communicator.handle.rank().progress(), () -> "a request on " + communicator, stage, failure -> {});
    }

    /** Null for a request of the program's own making. */
    private static @Nullable Operation operationOf(Request request) {
        Request latest = request instanceof PersistentHandle persistent ? persistent.latest() : request;
        return latest instanceof Operation operation ? operation : null;
    }

    private static boolean hasEnded(Request request) {
        Operation operation = operationOf(request);
        return operation == null ? request.test() : operation.isDone();
    }

    private static int[] ended(List<? extends Request> requests) {
        List<Request> all = List.copyOf(requests);
        return IntStream.range(0, all.size()).filter(i -> hasEnded(all.get(i))).toArray();
    }
}
