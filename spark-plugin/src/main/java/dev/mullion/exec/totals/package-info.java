/** Totals of whole partitions, found by an aggregate and looked up, with no shuffle of the rows. */
@NullMarked
package dev.mullion.exec.totals;

import org.jspecify.annotations.NullMarked;
