package io.troupe.runtime.internal.node;

import io.troupe.runtime.internal.rank.Environment;
import java.util.function.Consumer;

/**
 * What an elastic loop needs of its node.
 *
 * @param memberships takes commands on any thread
 */
public record LoopHost(Environment environment, Consumer<MembershipCommand> memberships) {}
