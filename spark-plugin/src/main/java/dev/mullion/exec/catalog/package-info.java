/** Makes Mullion's functions and users' kernels known to a session. */
@NullMarked
package dev.mullion.exec.catalog;

import org.jspecify.annotations.NullMarked;
