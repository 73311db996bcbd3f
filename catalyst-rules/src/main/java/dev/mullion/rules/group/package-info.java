/** Which GROUP BY Mullion runs, and how each of its functions becomes a state and a result. */
@NullMarked
package dev.mullion.rules.group;

import org.jspecify.annotations.NullMarked;
