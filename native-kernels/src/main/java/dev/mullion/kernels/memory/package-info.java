/**
 * What an operator needs from its task's memory, and how it leaves room for the operators above.
 */
@NullMarked
package dev.mullion.kernels.memory;

import org.jspecify.annotations.NullMarked;
