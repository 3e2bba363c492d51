package io.troupe.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.cluster.protocol.News;
import io.troupe.runtime.internal.roster.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CourierTest {
    private final List<Runnable> inTransit = new ArrayList<>();
    private final List<News> delivered = new ArrayList<>();
    private final Courier sender = new Courier(2, new Wire());
    private final Courier receiver = new Courier(2, new Wire());

    /** Rank 0 writes, and rank 1 acknowledges. */
    private final class Wire implements Courier.Post {
        @Override
        public void letter(int to, long number, News news) {
            inTransit.add(() -> receiver.onLetter(0, number, news).ifPresent(delivered::add));
        }

        @Override
        public void receipt(int to, long count) {
            inTransit.add(() -> sender.onReceipt(1, count));
        }
    }

    @Property(seed = "1", tries = 30)
    void newsArrivesOnceAndInOrderThroughLossRepeatsAndDelays(
            @ForAll long seed, @ForAll @IntRange(max = 300) int count) {
        new CourierTest().deliverUnreliably(new Random(seed), news(count));
    }

    private void deliverUnreliably(Random random, List<News> news) {
        news.forEach(each -> sender.send(1, each));
        for (int step = 0; step < 1_000_000 && sender.owes(rank -> true); step++) {
            if (inTransit.isEmpty()) {
                sender.onTick(rank -> true);
                continue;
            }
            int fate = random.nextInt(20);
            Runnable message = inTransit.remove(fate == 0 ? random.nextInt(inTransit.size()) : 0);
            if (fate == 1) {
                inTransit.add(message);
            }
            if (fate != 2) {
                message.run();
            }
        }
        assertThat(delivered).isEqualTo(news);
        assertThat(sender.owes(rank -> true)).isFalse();
    }

    @Test
    void aSilentRankIsSentOneWindowAndNothingWhileUnreachable() {
        news(1000).forEach(each -> sender.send(1, each));
        IntStream.range(0, 50).forEach(tick -> sender.onTick(rank -> false));
        assertThat(inTransit).hasSize(Courier.WINDOW);
    }

    @Test
    void nothingIsOwedToAForgottenRank() {
        sender.send(1, new News.Opened());
        sender.forget(1);
        sender.send(1, new News.Exiting());
        assertThat(sender.owes(rank -> true)).isFalse();
    }

    private static List<News> news(int count) {
        return IntStream.range(0, count)
                .<News>mapToObj(turn -> new News.Noticed(new Notice(Notice.Kind.REFUSED, 0, turn, "")))
                .toList();
    }
}
