/** Finds hot keys, and runs the jobs that spread them over tasks. */
@NullMarked
package dev.mullion.exec.split;

import org.jspecify.annotations.NullMarked;
