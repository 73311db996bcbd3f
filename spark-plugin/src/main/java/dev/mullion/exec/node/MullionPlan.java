package dev.mullion.exec.node;

import dev.mullion.rules.compat.CaseClass;

/** One of our physical nodes. */
public interface MullionPlan extends CaseClass {
  default RowOrderUse rowOrderUse() {
    return RowOrderUse.KEEPS;
  }
}
