/**
 * Evaluates Catalyst's expressions on columns: with our loops, or else with Spark's generated code.
 */
@NullMarked
package dev.mullion.exec.expression;

import org.jspecify.annotations.NullMarked;
