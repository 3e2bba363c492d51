package io.troupe.rma.internal.actor;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Signatures;
import io.troupe.collectives.internal.engine.Creation;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.datatypes.Data;
import io.troupe.rma.internal.origin.Lane;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.rma.internal.origin.Wait;
import io.troupe.rma.internal.protocol.Region;
import io.troupe.rma.internal.server.Exposed;
import io.troupe.rma.internal.server.Server;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.Contexts;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.world.Child;
import io.troupe.runtime.internal.world.World;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What stands behind a window on one rank: it joins the channel, the callers' side and the actor. */
public final class Host implements Channel.Owner {
    private final Channel channel;
    private final Exposed exposed;
    private final List<Region> regions;
    private final Child<WindowActor.Command> actor = new Child<>();
    private final Courier courier;
    private final Origin origin;
    private final Server server;
    private boolean finished;

    private Host(Engine parent, Creation.Birth birth, Exposed exposed, List<Region> regions) {
        Engine barriers = parent.derive(parent.channel().members(), birth.label(), null);
        Channel fences = barriers.channel();
        this.channel = new Channel(fences.router(), fences.members(), fences.name(), Signatures.NAMES);
        this.exposed = exposed;
        this.regions = regions;
        this.courier = new Courier(channel, message -> actor.tell(new WindowActor.Arrived(message)));
        this.origin = new Origin(channel, barriers, courier, new Mailbox());
        this.server = new Server(channel, exposed, courier, origin.exposures()::onComplete);
        barriers.outlastDeparture();
        barriers.open(Contexts.derive(birth.context(), -2));
    }

    /** The collective that makes a window. If {@code memory} throws, it fails the other ranks' calls too. */
    public static <T> Creation<T> create(Engine parent, Supplier<Exposed> memory, Function<Host, T> wrap) {
        Exposed exposed = parent.orRefuse(memory);
        long[] all = new long[Region.WORDS * parent.channel().size()];
        Data own = Data.of(exposed.region().encode());
        return new Creation<>(parent, parent.movements().allgather(Kind.WINDOW, own, Data.of(all)), birth -> {
            Host host = new Host(parent, birth, exposed, regions(all));
            host.open(parent.world(), birth.context());
            return wrap.apply(host);
        });
    }

    private static List<Region> regions(long[] words) {
        List<Region> regions = IntStream.range(0, words.length / Region.WORDS)
                .mapToObj(rank -> Region.decode(words, rank * Region.WORDS))
                .toList();
        List<Integer> dynamic = IntStream.range(0, regions.size())
                .filter(rank -> regions.get(rank).isDynamic())
                .boxed()
                .toList();
        if (!dynamic.isEmpty() && dynamic.size() < regions.size()) {
            throw new IllegalArgumentException("only ranks " + dynamic + " asked for a dynamic window");
        }
        return regions;
    }

    private void open(World world, long context) {
        channel.open(context, this);
        IntStream.range(0, channel.size())
                .filter(rank -> channel.peer(rank).isGone())
                .forEach(this::onMemberLeft);
        actor.spawn(world, "window", WindowActor.create(world, channel, courier, origin, server));
    }

    private final class Mailbox implements Origin.Mailbox {
        @Override
        public void launch(Wait wait) {
            actor.tell(new WindowActor.Launch(wait));
        }

        @Override
        public void pump(Lane lane) {
            actor.tell(new WindowActor.Pump(lane));
        }

        @Override
        public void close() {
            actor.tell(new WindowActor.Close());
        }
    }

    public Channel channel() {
        return channel;
    }

    public Origin origin() {
        return origin;
    }

    public Exposed exposed() {
        return exposed;
    }

    public Region region(int rank) {
        return regions.get(rank);
    }

    @Override
    public boolean takes(int source, Envelope envelope) {
        if (!finished) {
            courier.onEnvelope(source, envelope);
        }
        return !finished;
    }

    @Override
    public List<Integer> lockHolders() {
        return server.lockHolders();
    }

    @Override
    public void onMemberLeft(int rank) {
        actor.tell(new WindowActor.Left(rank, channel.peer(rank).isGone()));
    }

    @Override
    public void onDeparture() {
        origin.close();
    }

    @Override
    public void onBroken(Failure why) {
        origin.close(why);
        IntStream.range(0, channel.size()).forEach(rank -> origin.lane(rank).fail(why));
    }

    @Override
    public void onFinished() {
        finished = true;
        origin.close();
        actor.tell(new WindowActor.Stop());
    }
}
