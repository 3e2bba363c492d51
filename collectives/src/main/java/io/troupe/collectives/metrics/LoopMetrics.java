package io.troupe.collectives.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.search.Search;
import io.troupe.collectives.ElasticLoop;
import io.troupe.collectives.internal.access.Loops;
import io.troupe.collectives.internal.elastic.LoopCounts;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Micrometer meters for one member of an elastic loop. They stay in the registry after the loop has closed, until another
 * loop's are bound with the same label.
 */
public final class LoopMetrics implements MeterBinder {

    private final LoopCounts counts;
    private final Tags tags;

    /** With {@code label} as the {@code loop} tag. */
    public LoopMetrics(ElasticLoop loop, String label) {
        this.counts = Loops.memberOf(loop).counts();
        this.tags = Tags.of("loop", label);
    }

    /** Any thread may call, and it does not block. */
    @Override
    public void bindTo(MeterRegistry registry) {
        // A registry would keep an earlier loop's meters in place of these.
        Search.in(registry)
                .name(name -> name.startsWith("troupe.loop."))
                .tags(tags)
                .meters()
                .forEach(registry::remove);
        gauge(registry, "step", "The next step", counts.step());
        gauge(registry, "members", "Members that shared the last step", counts.members());
        gauge(registry, "shards", "Tasks that this member has run", counts.tasks());
        gauge(registry, "restores", "Times that this member has taken the others' state", counts.restores());
    }

    private void gauge(MeterRegistry registry, String name, String description, AtomicLong value) {
        Gauge.builder("troupe.loop." + name, value, AtomicLong::doubleValue)
                .strongReference(true)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
