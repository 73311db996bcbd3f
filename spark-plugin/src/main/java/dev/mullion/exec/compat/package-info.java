/** Shims for what differs between Spark lines, or what Spark keeps out of the reach of Java. */
@NullMarked
package dev.mullion.exec.compat;

import org.jspecify.annotations.NullMarked;
