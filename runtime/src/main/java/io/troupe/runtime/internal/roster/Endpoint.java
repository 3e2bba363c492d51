package io.troupe.runtime.internal.roster;

/**
 * How a node's links are reached.
 *
 * @param hostId equal on nodes that seem to share a machine and its shared-memory directory; the handshake proves it
 */
public record Endpoint(String host, int port, String hostId) {}
