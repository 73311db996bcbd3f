/**
 * The functions that Mullion adds to Spark. Each is a real aggregate that Spark's own operator can
 * evaluate, so its answer does not depend on Mullion running the window.
 */
@NullMarked
package dev.mullion.rules.call;

import org.jspecify.annotations.NullMarked;
