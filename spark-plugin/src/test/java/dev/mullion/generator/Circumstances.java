package dev.mullion.generator;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Reader;

/**
 * How a case is run. None of it may change the answer.
 *
 * @param reordered whether each attempt of a task reads its rows in another order
 * @param padded whether rows carry a long string, so that few fit in memory
 */
record Circumstances(Reader reader, Faults faults, boolean reordered, boolean padded) {
  static final Circumstances CALM = new Circumstances(Reader.COLLECT, Faults.NONE, false, false);

  static Circumstances random(Dice dice, boolean mayWrite, boolean mayReorder) {
    boolean starved = dice.chance(0.25);
    return new Circumstances(
        dice.of(
            Reader.COLLECT, Reader.COLLECT, Reader.RDD, mayWrite ? Reader.WRITE : Reader.COLLECT),
        new Faults(
            dice.chance(0.6) ? dice.of(1, 1, 1, 2, 2, 3, dice.between(1, 30)) : 0,
            starved ? dice.of(0, 0, 100_000, 4_000_000) : -1),
        mayReorder && dice.chance(0.4),
        starved && dice.chance(0.5));
  }
}
