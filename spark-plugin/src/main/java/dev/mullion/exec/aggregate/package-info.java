/** The operators of a GROUP BY. */
@NullMarked
package dev.mullion.exec.aggregate;

import org.jspecify.annotations.NullMarked;
