/** TPC-DS data. */
@NullMarked
package dev.mullion.tpcds;

import org.jspecify.annotations.NullMarked;
