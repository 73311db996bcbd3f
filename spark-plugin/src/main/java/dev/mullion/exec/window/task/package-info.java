/** Runs the window evaluator in a task, on Spark's memory and with Spark's frame code. */
@NullMarked
package dev.mullion.exec.window.task;

import org.jspecify.annotations.NullMarked;
