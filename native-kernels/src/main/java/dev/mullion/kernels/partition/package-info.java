/**
 * Reads stored rows back in sorted groups, in slices that fit the memory granted. Any operator that
 * groups rows by a key builds on it.
 */
@NullMarked
package dev.mullion.kernels.partition;

import org.jspecify.annotations.NullMarked;
