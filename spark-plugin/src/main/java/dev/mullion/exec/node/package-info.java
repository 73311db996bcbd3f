/** What all our physical operators share. */
@NullMarked
package dev.mullion.exec.node;

import org.jspecify.annotations.NullMarked;
