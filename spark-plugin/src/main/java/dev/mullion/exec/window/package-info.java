/** The window operator. */
@NullMarked
package dev.mullion.exec.window;

import org.jspecify.annotations.NullMarked;
