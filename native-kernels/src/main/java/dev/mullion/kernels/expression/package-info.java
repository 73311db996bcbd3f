/**
 * Loops for scalar expressions. One throws {@code NeedsGeneralPath} where Spark would wrap, give
 * null or fail.
 */
@NullMarked
package dev.mullion.kernels.expression;

import org.jspecify.annotations.NullMarked;
