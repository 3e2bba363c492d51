package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.call.Reductions;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.connect.LinkSettings;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.Contexts;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.Members;
import io.troupe.runtime.internal.request.CallSites;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.settings.Keys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The callers' side of a communicator: what never changes, and the way to its actor. Any thread may use it. */
public final class CommunicatorHandle {
    private final JoinedWorld world;
    private final Planner planner;
    private final Channel channel;
    private final Place place;
    private final Movements movements;
    private final Reductions reductions;
    private final CommunicatorActor actor;
    private final CallSites sites;
    private final RecentCalls recent = new RecentCalls(this);

    /** Lets a call on a closed communicator throw at once. The actor refuses one that races with the closing. */
    private volatile @Nullable Failure whyClosed;

    private volatile Runnable onDeparture = this::close;

    private CommunicatorHandle(
            JoinedWorld world, Planner planner, Members members, String name, @Nullable Neighbours neighbours) {
        Roster roster = world.rank().roster();
        Map<Long, Integer> hostNumbers = new HashMap<>();
        List<Integer> hosts = members.worldRanks()
                .mapToObj(rank ->
                        hostNumbers.computeIfAbsent(roster.endpointOf(rank).hostId(), first -> hostNumbers.size()))
                .toList();
        boolean sharesMemory = new Keys(world.rank().environment().config())
                .choice("troupe.link", LinkSettings.Choice.class)
                .allowsSharedMemory();
        Neighbours around = neighbours == null ? new Neighbours(List.of(), List.of(), false) : neighbours;
        this.world = world;
        this.planner = planner;
        this.channel = new Channel(world.rank(), members, name, Signatures.NAMES);
        this.place = new Place(
                channel.rank(), hosts, sharesMemory, around.sources(), around.destinations(), around.cartesian());
        this.movements = new Movements(place, neighbours != null);
        this.reductions = new Reductions(place.rank(), place.size());
        this.sites = new CallSites(world.rank().environment().clock());
        this.actor = new CommunicatorActor(channel, planner, place, () -> onDeparture.run(), why -> whyClosed = why);
    }

    /** The handle of all a world's ranks, ready for calls. */
    public static CommunicatorHandle of(JoinedWorld world) {
        LocalRank rank = world.rank();
        CommunicatorHandle handle = new CommunicatorHandle(
                world,
                Planner.from(rank.environment().config()),
                Members.of(IntStream.range(0, rank.roster().size())),
                rank.roster().name(),
                null);
        rank.progress().execute(() -> handle.open(Contexts.WORLD));
        return handle;
    }

    /** A handle for some of the same world's ranks, this one among them. Its calls wait until it is opened. */
    public CommunicatorHandle derive(Members members, String label, @Nullable Neighbours neighbours) {
        return new CommunicatorHandle(world, planner, members, rank().roster().name() + "/" + label, neighbours);
    }

    /** As {@link #derive(Members, String, Neighbours)}, with other algorithms. */
    public CommunicatorHandle deriveWith(Planner own, Members members, String label) {
        return new CommunicatorHandle(world, own, members, rank().roster().name() + "/" + label, null);
    }

    /** Under the progress lock. */
    public void open(long context) {
        channel.open(context, actor);
        rank().spawn("communicator", actor);
    }

    /** Under the progress lock. */
    public void open(Channel.Parent madeBy) {
        channel.open(madeBy, actor);
        rank().spawn("communicator", actor);
    }

    public JoinedWorld world() {
        return world;
    }

    public LocalRank rank() {
        return world.rank();
    }

    /** Only its identity may be read without the progress lock. */
    public Channel channel() {
        return channel;
    }

    public Planner planner() {
        return planner;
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

    public RecentCalls recent() {
        return recent;
    }

    CallSites sites() {
        return sites;
    }

    CommunicatorActor actor() {
        return actor;
    }

    /** Makes a blocking call. */
    public Status run(ChannelOperation call) {
        return call.runBlocking(startOf(call));
    }

    Status run(CommunicatorActor.Start start) {
        requireOpen(start.call());
        return start.call().runBlocking(start);
    }

    /** Makes a call without blocking. */
    public <T extends ChannelOperation> T begin(T call) {
        rank().progress().submit(startOf(call));
        call.noteSite(sites);
        return call;
    }

    /** As {@link #begin}, for another actor of the same node. */
    public void beginUnderLock(ChannelOperation call) {
        startOf(call).run();
    }

    CommunicatorActor.Start startOf(ChannelOperation call) {
        requireOpen(call);
        return new CommunicatorActor.Start(actor, call);
    }

    void requireOpen(ChannelOperation call) {
        Failure why = whyClosed;
        if (why != null) {
            throw why.report(call.describe());
        }
    }

    public void requireOpen(String call) {
        Failure why = whyClosed;
        if (why != null) {
            throw why.report(call + " on " + channel);
        }
    }

    /** Prepares a collective, and refuses it if that throws. */
    public <T> T orRefuse(Supplier<T> preparation) {
        try {
            return preparation.get();
        } catch (RuntimeException | Error e) {
            refuse(RefusedCall.reasonFor(e));
            throw e;
        }
    }

    /** Takes this rank's turn only to fail it, so that its next collective does not pair with its peers' last. */
    public void refuse(String why) {
        if (whyClosed == null && rank().progress().driver() != Thread.currentThread()) {
            rank().progress().submit(new CommunicatorActor.Start(actor, new RefusedCall(channel, why)));
        }
    }

    public void revoke() {
        actor.post(new CommunicatorActor.Revoke());
    }

    /** Calls already made go on. */
    public void close() {
        if (whyClosed == null) {
            whyClosed = Channel.CLOSED;
        }
        actor.post(new CommunicatorActor.Close());
    }

    /**
     * Replaces what happens when the world closes, for a user that has calls yet to make. The action runs under the
     * progress lock, and must lead to {@link #close}.
     */
    public void onDeparture(Runnable action) {
        onDeparture = action;
    }
}
