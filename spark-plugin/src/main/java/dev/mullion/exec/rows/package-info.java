/** Converts between Spark's rows and our columns. */
@NullMarked
package dev.mullion.exec.rows;

import org.jspecify.annotations.NullMarked;
