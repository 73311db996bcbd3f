/** How Spark's types are stored in columns. */
@NullMarked
package dev.mullion.rules.type;

import org.jspecify.annotations.NullMarked;
