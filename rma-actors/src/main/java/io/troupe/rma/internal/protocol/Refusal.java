package io.troupe.rma.internal.protocol;

/** Why an operation cannot be applied to its target's memory: it is out of range, or else of an unsuited type. */
public record Refusal(boolean outOfRange, String text) {}
