package io.troupe.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import akka.actor.DeadLetter;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.Props;
import akka.actor.typed.eventstream.EventStream;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import akka.cluster.MemberStatus;
import akka.serialization.JSerializer;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Somebody else's service: three nodes with Akka's default settings, a serializer of its own and steady traffic. */
final class HostCluster implements AutoCloseable {
    record Chat(String text) {}

    public static final class ChatSerializer extends JSerializer {
        @Override
        public int identifier() {
            return 4242;
        }

        @Override
        public boolean includeManifest() {
            return false;
        }

        @Override
        public byte[] toBinary(Object chat) {
            return ((Chat) chat).text().getBytes(UTF_8);
        }

        @Override
        public Object fromBinaryJava(byte[] bytes, Class<?> manifest) {
            return new Chat(new String(bytes, UTF_8));
        }
    }

    private static final Config CONFIG = ConfigFactory.load(ConfigFactory.parseString("""
            akka.loglevel = ERROR
            akka.actor.provider = cluster
            akka.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }
            akka.cluster.jmx.multi-mbeans-in-same-jvm = on
            akka.actor.serializers.chat = "io.troupe.collectives.HostCluster$ChatSerializer"
            akka.actor.serialization-bindings { "io.troupe.collectives.HostCluster$Chat" = chat }
            """));

    final AtomicLong chats = new AtomicLong();
    final Queue<DeadLetter> deadLetters = new ConcurrentLinkedQueue<>();
    final List<ActorSystem<?>> systems;

    HostCluster() {
        systems = IntStream.range(0, 3)
                .<ActorSystem<?>>mapToObj(node -> ActorSystem.create(listener(), "host", CONFIG))
                .toList();
        for (ActorSystem<?> system : systems) {
            Cluster.get(system).join(systems.get(0).address());
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !Cluster.get(system).selfMember().status().equals(MemberStatus.removed()));
            ActorRef<DeadLetter> recorder = system.systemActorOf(recorder(), "dead-letters", Props.empty());
            system.eventStream().tell(new EventStream.Subscribe<>(DeadLetter.class, recorder));
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> systems.stream()
                        .allMatch(system ->
                                Cluster.get(system).selfMember().status().equals(MemberStatus.up())));
        systems.forEach(from -> systems.forEach(to -> chatter(from, to)));
    }

    List<ActorSystem<?>> nodes(int from, int to) {
        return systems.subList(from, to + 1);
    }

    private Behavior<Chat> listener() {
        return Behaviors.receiveMessage(chat -> {
            chats.incrementAndGet();
            return Behaviors.same();
        });
    }

    private Behavior<DeadLetter> recorder() {
        return Behaviors.receiveMessage(letter -> {
            deadLetters.add(letter);
            return Behaviors.same();
        });
    }

    private static void chatter(ActorSystem<?> from, ActorSystem<?> to) {
        ActorRef<Chat> listener = ActorRefResolver.get(from).resolveActorRef(to.address() + "/user");
        Duration period = Duration.ofMillis(50);
        from.scheduler()
                .scheduleWithFixedDelay(period, period, () -> listener.tell(new Chat("hi")), from.executionContext());
    }

    @Override
    public void close() {
        systems.forEach(ActorSystem::terminate);
        systems.forEach(system -> Joins.resultOf(system.getWhenTerminated()));
    }
}
