package io.troupe.runtime.internal.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MatcherTest {
    private record Item(int id, int source, int tag) {
        boolean fits(Item message) {
            return (source == Matcher.ANY || source == message.source) && (tag == Matcher.ANY || tag == message.tag);
        }
    }

    @Property(seed = "1", tries = 200)
    void matchesAsAScanOfTwoListsWould(@ForAll long seed) {
        Random random = new Random(seed);
        Matcher<Item, Item> matcher = new Matcher<>();
        List<Item> receives = new ArrayList<>();
        List<Item> messages = new ArrayList<>();
        for (int id = 0; id < 200; id++) {
            if (random.nextBoolean()) {
                Item receive = new Item(id, random.nextInt(4) - 1, random.nextInt(4) - 1);
                Optional<Item> expected =
                        messages.stream().filter(receive::fits).findFirst();
                var found = Optional.ofNullable(matcher.messageFor(receive.source, receive.tag));
                assertThat(found.map(waiting -> waiting.message())).isEqualTo(expected);
                found.ifPresentOrElse(
                        waiting -> waiting.remove(),
                        () -> matcher.new Posting(receive.source, receive.tag, receive).post());
                expected.ifPresentOrElse(messages::remove, () -> receives.add(receive));
            } else {
                Item message = new Item(id, random.nextInt(3), random.nextInt(3));
                Optional<Item> expected = receives.stream()
                        .filter(receive -> receive.fits(message))
                        .findFirst();
                var found = Optional.ofNullable(matcher.receiveFor(message.source, message.tag));
                assertThat(found.map(posted -> posted.receive())).isEqualTo(expected);
                found.ifPresentOrElse(
                        posted -> posted.remove(), () -> matcher.hold(message.source, message.tag, message));
                expected.ifPresentOrElse(receives::remove, () -> messages.add(message));
            }
        }
    }
}
