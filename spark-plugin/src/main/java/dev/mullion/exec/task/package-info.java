/** Running Java code in a Spark task. */
@NullMarked
package dev.mullion.exec.task;

import org.jspecify.annotations.NullMarked;
