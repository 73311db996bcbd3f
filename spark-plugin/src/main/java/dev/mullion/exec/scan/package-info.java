/** Reads a scan's column batches, with its filter and its projection. */
@NullMarked
package dev.mullion.exec.scan;

import org.jspecify.annotations.NullMarked;
