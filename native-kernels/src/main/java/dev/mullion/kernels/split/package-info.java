/** Spreads the rows of a hot key over many tasks. */
@NullMarked
package dev.mullion.kernels.split;

import org.jspecify.annotations.NullMarked;
