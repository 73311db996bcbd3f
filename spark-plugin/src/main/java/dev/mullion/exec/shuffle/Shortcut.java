package dev.mullion.exec.shuffle;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/** A way to a query's rows that may make an exchange's shuffle needless. */
public interface Shortcut extends Serializable {
  /** On the exchange. */
  TreeNodeTag<Shortcut> TAG = new TreeNodeTag<>("mullion.shortcut");

  /**
   * Tries it, in place of the map stage. After a success the exchange still gives its rows to any
   * operator that asks, and shuffles them then.
   */
  boolean succeeds();

  /** Of the rows that were not shuffled. */
  Statistics estimate();
}
