/**
 * Tasks that run again: on rows in another order, with other memory, or outside an SQL execution.
 */
package dev.mullion.retries;
