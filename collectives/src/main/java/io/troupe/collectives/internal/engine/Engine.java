package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.call.Call;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.call.Reductions;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.engine.ScheduleActor.Command;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.ChannelOperation;
import io.troupe.runtime.internal.channel.Contexts;
import io.troupe.runtime.internal.channel.Members;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.world.Child;
import io.troupe.runtime.internal.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A channel and the actor that runs its calls: what stands behind a communicator, or a persistent collective. */
public final class Engine implements Channel.Owner {
    /** A communicator keeps no more scratch than this between calls. */
    private static final long MAX_IDLE_SCRATCH_BYTES = 8 << 20;

    private final World world;
    private final Planner planner;
    private final Channel channel;
    private final Place place;
    private final Movements movements;
    private final Reductions reductions;
    private final Plans plans;
    private final Child<Command> actor = new Child<>();

    private volatile boolean closed;
    private volatile Failure whyClosed = Channel.CLOSED;
    private boolean outlastsDeparture;
    private Runnable onFinished = () -> {};

    private Engine(World world, Planner planner, Channel channel, Place place, boolean hasTopology, long idleScratch) {
        this.world = world;
        this.planner = planner;
        this.channel = channel;
        this.place = place;
        this.movements = new Movements(place, hasTopology);
        this.reductions = new Reductions(place.rank(), place.size());
        this.plans = new Plans(planner, place, idleScratch);
    }

    /** The engine of all a world's ranks, ready for calls. */
    public static Engine of(World world) {
        Members all = Members.of(IntStream.range(0, world.roster().members().size()));
        Engine engine = create(
                world,
                Planner.from(world.system().settings().config()),
                all,
                world.roster().name(),
                null);
        world.progress().execute(() -> engine.open(Contexts.WORLD));
        return engine;
    }

    /** An engine for some of the same world's ranks, this one among them. Its calls wait until it is opened. */
    public Engine derive(Members members, String label, @Nullable Neighbours neighbours) {
        return create(world, planner, members, world.roster().name() + "/" + label, neighbours);
    }

    /** An engine of its own for a persistent collective, likewise. */
    Engine forPersistent() {
        Channel own = new Channel(world.router(), channel.members(), channel.name() + "/persistent", Signatures.NAMES);
        return new Engine(world, planner, own, place, false, Long.MAX_VALUE);
    }

    private static Engine create(
            World world, Planner planner, Members members, String name, @Nullable Neighbours neighbours) {
        Channel channel = new Channel(world.router(), members, name, Signatures.NAMES);
        Map<String, Integer> hostNumbers = new HashMap<>();
        List<Integer> hosts = members.worldRanks()
                .mapToObj(rank -> world.roster().members().get(rank).endpoint().hostId())
                .map(host -> hostNumbers.computeIfAbsent(host, first -> hostNumbers.size()))
                .toList();
        Neighbours around = neighbours == null ? new Neighbours(List.of(), List.of(), false) : neighbours;
        Place place = new Place(channel.rank(), hosts, around.sources(), around.destinations(), around.cartesian());
        return new Engine(world, planner, channel, place, neighbours != null, MAX_IDLE_SCRATCH_BYTES);
    }

    /** Under the progress lock. */
    public void open(long context) {
        channel.open(context, this);
        actor.spawn(world, "calls", ScheduleActor.create(world, channel));
    }

    public World world() {
        return world;
    }

    public Channel channel() {
        return channel;
    }

    public Place place() {
        return place;
    }

    public Movements movements() {
        return movements;
    }

    public Reductions reductions() {
        return reductions;
    }

    Plans plans() {
        return plans;
    }

    public Submission collective(Call call) {
        return new Submission(this, new Run(this, call));
    }

    /** Checks a collective's arguments, and refuses the call if that throws. */
    public <T> T orRefuse(Supplier<T> checks) {
        try {
            return checks.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            refuse(e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : e.toString());
            throw e;
        }
    }

    /** Takes this rank's turn only to fail it, so that its next call does not pair with its peers' last. */
    public void refuse(String why) {
        if (!closed && !world.progress().isDriver()) {
            Run turn = new Run(this, Movements.barrier(Kind.REFUSAL, 0));
            turn.abandon(Failure.of(Reason.OTHER, "the call was refused: " + why));
            new Submission(this, turn).begin();
        }
    }

    public void requireOpen(String call) {
        if (closed) {
            throw whyClosed.in(call + " on " + channel);
        }
    }

    void submit(Submission submission) {
        if (closed) {
            throw whyClosed.in(submission.whole().describe());
        }
        tell(submission);
        if (closed) {
            // It raced with the closing, and the actor may be gone.
            world.progress().execute(() -> {
                failUnstarted(submission.first());
                failUnstarted(submission.second());
            });
        }
    }

    private void failUnstarted(@Nullable ChannelOperation operation) {
        if (operation != null && !operation.isStarted()) {
            operation.fail(whyClosed);
        }
    }

    void tell(Command command) {
        actor.tell(command);
    }

    /** From any thread. Calls already submitted go on. */
    public void close() {
        if (!closed) {
            closed = true;
            tell(new ScheduleActor.Close());
        }
    }

    /** Before it is opened: its user may have a last call to make when the world departs, and closes it then. */
    public void outlastDeparture() {
        outlastsDeparture = true;
    }

    /** Under the progress lock. */
    void whenFinished(Runnable action) {
        onFinished = action;
    }

    @Override
    public void onDeparture() {
        if (!outlastsDeparture) {
            close();
        }
    }

    @Override
    public void onBroken(Failure why) {
        if (why.reason() == Reason.CLOSED) {
            whyClosed = why;
        }
    }

    @Override
    public void onFinished() {
        closed = true;
        tell(new ScheduleActor.Stop());
        onFinished.run();
    }
}
