package io.troupe.collectives.internal.elastic;

import io.troupe.datatypes.internal.view.View;

/** A packed copy of a loop's state as it is before a step. Nothing changes it once it has been handed on. */
record PackedState(long step, View bytes) {}
