/**
 * Says where data is and how to combine it. A {@link io.troupe.datatypes.Datatype} is a layout, {@link
 * io.troupe.datatypes.Data} lays one over an array or buffer, and an {@link io.troupe.datatypes.Op} reduces. All three
 * are immutable and may be shared between threads. A bad argument throws {@link java.lang.IllegalArgumentException}
 * before anything is written.
 */
package io.troupe.datatypes;
