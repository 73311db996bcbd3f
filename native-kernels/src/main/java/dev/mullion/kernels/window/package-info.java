/** Evaluates a stack of windows on sorted groups, and on a partition that is read in slices. */
@NullMarked
package dev.mullion.kernels.window;

import org.jspecify.annotations.NullMarked;
