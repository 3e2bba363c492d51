/**
 * Collectives and messages among the ranks of a world. {@link io.troupe.collectives.Troupe} gives a {@link
 * io.troupe.collectives.Communicator}, and {@link io.troupe.collectives.Operations} has the contract of its calls.
 */
package io.troupe.collectives;
