/** Aggregates groups of rows: in part before the shuffle, and in full after it. */
@NullMarked
package dev.mullion.kernels.group;

import org.jspecify.annotations.NullMarked;
