package io.troupe.runtime.internal.roster;

/**
 * One rank of a world.
 *
 * @param address its node's Akka address, as messages show it
 */
public record Member(String address, Endpoint endpoint) {}
