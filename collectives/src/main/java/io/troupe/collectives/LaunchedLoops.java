package io.troupe.collectives;

import com.typesafe.config.Config;
import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.collectives.internal.elastic.LoopSpec;
import io.troupe.collectives.internal.elastic.LoopState;
import io.troupe.runtime.internal.cluster.launch.ElasticNode;
import io.troupe.runtime.internal.cluster.launch.NodeSettings;
import io.troupe.runtime.internal.cluster.launch.NodeSystems;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.request.Stages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins the loops of the job that this process was launched in, and leaves them between steps when the process exits. */
final class LaunchedLoops {

    /** Kubernetes kills a pod 30 s after it asks it to end. A member whose step takes longer leaves in the middle. */
    private static final Duration LONGEST_LAST_STEP = Duration.ofSeconds(20);

    /** Where a loop runs. {@code onClosed} follows each that does. */
    private record Place(
            LoopHost host,
            int size,
            boolean fixed,
            Supplier<Optional<List<NodeId>>> seeds,
            Runnable onJoined,
            Runnable onClosed) {}

    private static @Nullable Place elastic;
    private static int joined;

    private LaunchedLoops() {}

    static ElasticLoop join(ElasticLoop.Options options, LoopState state) {
        Place place = place();
        LoopMember member;
        try {
            member = new LoopMember(place.host, options.spec(nextName(), place.size, place.fixed, state, place.seeds));
        } catch (RuntimeException | Error refused) {
            place.onClosed.run();
            throw refused;
        }
        Thread hook = new Thread(() -> leave(member), "troupe-leave-loop");
        Runtime.getRuntime().addShutdownHook(hook);
        ElasticLoop loop = new ElasticLoop(member, place.host, () -> {
            remove(hook);
            place.onClosed.run();
        });
        try {
            member.join();
        } catch (RuntimeException | Error failure) {
            loop.close();
            throw failure;
        }
        countJoined();
        place.onJoined.run();
        return loop;
    }

    /** All ranks of a fixed job run one program, so their loops are named by their order. */
    private static synchronized String nextName() {
        return joined == 0 ? "main" : "main-" + (joined + 1);
    }

    private static synchronized void countJoined() {
        joined++;
    }

    private static synchronized Place place() {
        if (elastic != null && joined > 0) {
            throw new IllegalStateException(
                    "an elastic job has one loop, as a replacement could not know the result of an earlier one; make its phases steps of one loop");
        }
        if (elastic != null) {
            return elastic;
        }
        Config config = NodeSystems.loadConfig();
        Optional<NodeSettings> settings = NodeSettings.from(config, System.getenv());
        if (settings.filter(NodeSettings::elastic).isEmpty()) {
            Communicator world = settings.isEmpty() ? Troupe.init() : Troupe.launchedWorld();
            JoinedWorld joinedWorld = world.handle.world();
            return new Place(
                    joinedWorld.loopHost(),
                    world.size(),
                    true,
                    LoopSpec.NO_SEEDS,
                    () -> {},
                    settings.isEmpty() ? world::close : () -> {});
        }
        Troupe.checkSettings(config, Thread.currentThread().getContextClassLoader());
        Launcher launcher = Troupe.launcher(config);
        ElasticNode node = new ElasticNode(settings.get(), config);
        launcher.listening(node.system());
        elastic = new Place(
                node.loopHost(),
                settings.get().rank() < settings.get().size() ? settings.get().size() : 0,
                false,
                () -> node.seeds(launcher.members()),
                launcher::joinedLoop,
                launcher::closing);
        return elastic;
    }

    private static void leave(LoopMember member) {
        Stages.awaitAtMost(LONGEST_LAST_STEP, member.leaveBetweenSteps());
        member.close();
    }

    private static void remove(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and finds the loop closed.
        }
    }
}
