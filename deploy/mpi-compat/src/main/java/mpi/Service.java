package mpi;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a rank does for the others whatever its program is doing, through one standing receive: it hears of an abort,
 * and on rank 0 it keeps the job's {@link Directory}.
 */
final class Service {
    private static final int DIRECTORY_RANK = 0;
    private static final int INQUIRY_TAG = 0;
    private static final int ABORT_HEARD_TAG = 1;
    private static final int NEVER_SENT_TAG = 2;
    private static final Duration ABORT_PATIENCE = Duration.ofSeconds(2);

    private final Communicator ranks;
    private final Directory directory = new Directory();
    private final AtomicInteger answerTags = new AtomicInteger(NEVER_SENT_TAG);
    private io.troupe.runtime.@Nullable Request standing;
    private boolean stopped;

    Service(Communicator ranks) {
        this.ranks = ranks;
    }

    synchronized void start() {
        if (!stopped) {
            byte[] room = Note.room(ranks.size());
            standing = ranks.async().receive(Data.of(room), Communicator.ANY_SOURCE, INQUIRY_TAG);
            standing.toCompletionStage().thenAccept(status -> {
                if (!status.cancelled()) {
                    serve(status.source(), Note.decode(room));
                    start();
                }
            });
        }
    }

    synchronized void stop() {
        stopped = true;
        if (standing != null) {
            standing.cancel();
        }
    }

    private void serve(int sender, Note note) {
        if (note.kind() == Note.Kind.ABORT) {
            followAbort(sender, note.number());
        } else {
            directory.handle(note, answer -> ranks.async().send(Data.of(answer.encode()), sender, note.number()));
        }
    }

    /** Asks the directory, and waits for its answer. */
    Note ask(Note.Kind kind, String port, String name, List<Integer> group) {
        int tag = answerTags.incrementAndGet();
        byte[] room = Note.room(ranks.size());
        Data inquiry = Data.of(new Note(kind, tag, port, name, group).encode());
        ranks.sendReceive(inquiry, DIRECTORY_RANK, INQUIRY_TAG, Data.of(room), DIRECTORY_RANK, tag);
        return Note.decode(room);
    }

    /** Tells the others the code, so that they end with it, even if it is 0, and report no error of their own. */
    void announceAbort(int code) {
        Data note = Data.of(new Note(Note.Kind.ABORT, code, "", "", List.of()).encode());
        CompletableFuture<?>[] heard = IntStream.range(0, ranks.size())
                .filter(rank -> rank != ranks.rank())
                .mapToObj(rank -> ranks.async().sendReceive(note, rank, INQUIRY_TAG, Data.EMPTY, rank, ABORT_HEARD_TAG))
                .map(request -> request.toCompletionStage().toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(heard)
                .orTimeout(ABORT_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(unheard -> null)
                .join();
    }

    /** Waits until the aborting rank has gone, by which time all have heard. */
    private void followAbort(int aborter, int code) {
        Exit.expect(code);
        ranks.async()
                .sendReceive(Data.EMPTY, aborter, ABORT_HEARD_TAG, Data.EMPTY, aborter, NEVER_SENT_TAG)
                .toCompletionStage()
                .whenComplete((status, gone) -> new Thread(Exit::now, "mpi-abort").start());
    }
}
