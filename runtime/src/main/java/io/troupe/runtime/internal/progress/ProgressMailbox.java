package io.troupe.runtime.internal.progress;

import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.dispatch.Envelope;
import akka.dispatch.MailboxType;
import akka.dispatch.MessageQueue;
import akka.dispatch.ProducesMessageQueue;
import com.typesafe.config.Config;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The mailbox of an actor that is only told things under the progress lock. It needs no atomic step, and no node for a message. */
public final class ProgressMailbox implements MailboxType, ProducesMessageQueue<MessageQueue> {
    /** Its section in reference.conf. */
    public static final String CONFIG_PATH = "troupe.progress-mailbox";

    /** Akka calls it. */
    public ProgressMailbox(ActorSystem.Settings settings, Config config) {}

    @Override
    public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
        return new Messages();
    }

    private static final class Messages implements MessageQueue {
        private final ArrayDeque<Envelope> waiting = new ArrayDeque<>();

        @Override
        public void enqueue(ActorRef receiver, Envelope message) {
            waiting.add(message);
        }

        @Override
        public @Nullable Envelope dequeue() {
            return waiting.poll();
        }

        @Override
        public int numberOfMessages() {
            return waiting.size();
        }

        @Override
        public boolean hasMessages() {
            return !waiting.isEmpty();
        }

        @Override
        public void cleanUp(ActorRef owner, MessageQueue deadLetters) {
            for (Envelope message = dequeue(); message != null; message = dequeue()) {
                deadLetters.enqueue(owner, message);
            }
        }
    }
}
