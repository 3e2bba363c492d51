package io.troupe.datatypes.internal.view;

/** Some consecutive packed bytes of a view. */
public record Piece(View view, long at, long bytes) {}
