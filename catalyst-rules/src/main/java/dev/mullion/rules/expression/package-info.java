/**
 * Scalar expressions that are common around windows and slow in Spark, computed a column at a time.
 */
@NullMarked
package dev.mullion.rules.expression;

import org.jspecify.annotations.NullMarked;
