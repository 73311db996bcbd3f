package dev.mullion.kernels.column;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Seeded columns of awkward values, and their values as objects. */
public final class RandomColumns {
  private static final double[] SPECIAL = {
    0.0,
    -0.0,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    1e300,
    9.3e18
  };

  private RandomColumns() {}

  /** One of several shapes: few or many values, narrow or wide, with or without nulls. */
  public static Column column(Random random, ValueType type, int size) {
    ColumnBuffer out = new ColumnBuffer(type, size);
    int shape = random.nextInt(4);
    int bits = 1 + random.nextInt(64);
    double nullShare = new double[] {0, 0, 0.3, 1}[random.nextInt(size < 50 ? 4 : 3)];
    for (int row = 0; row < size; row++) {
      long number = random.nextLong() >> (64 - bits);
      if (random.nextDouble() < nullShare) {
        out.setNull(row);
        continue;
      }
      switch (type) {
        case LONG ->
            out.values()[row] = shape == 0 ? number << (64 - bits) : shape == 1 ? row / 3 : number;
        case WIDE -> out.setWide(row, shape < 2 ? number >> 63 : random.nextInt(5) - 2, number);
        case DOUBLE -> out.values()[row] = Double.doubleToRawLongBits(real(random, shape, number));
        case BYTES -> {
          byte[] text = text(random, shape, number).getBytes(StandardCharsets.UTF_8);
          out.values()[row] = out.pool().add(text, 0, text.length);
        }
      }
    }
    Column column = out.column();
    // Rows that share entries, as a dictionary's do.
    return type == ValueType.BYTES && random.nextBoolean()
        ? column.gather(random.ints(size, 0, size / 8 + 1).toArray(), size)
        : column;
  }

  private static double real(Random random, int shape, long number) {
    return switch (shape) {
      case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
      case 1 -> number / 100.0;
      case 2 ->
          random.nextInt(500) == 0 ? -0.0 : random.nextInt(1000) / Math.pow(10, random.nextInt(4));
      default -> random.nextGaussian();
    };
  }

  private static String text(Random random, int shape, long number) {
    return switch (shape) {
      case 0 -> Long.toHexString(number).repeat(number % 2 == 0 ? 1 : 9);
      case 1 ->
          number % 23 == 0
              ? ""
              : "a shared prefix of several words, é, " + (number % 7 == 0 ? "" : number % 50);
      case 2 -> "\0".repeat(random.nextInt(17));
      default -> Long.toString(number, 36) + "Zz€";
    };
  }

  public static Batch batch(Random random, List<ValueType> types, int size) {
    return new Batch(size, types.stream().map(type -> column(random, type, size)).toList());
  }

  /** A BigInteger, a Double, or a string of one char a byte; each compares as the value should. */
  public static @Nullable Comparable<?> value(Column column, int row) {
    long word = column.values()[row];
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type()) {
      case LONG, WIDE -> Wide.toBigInteger(column.high(row), word);
      case DOUBLE -> Double.longBitsToDouble(word);
      case BYTES ->
          new String(
              column.pool().data(),
              column.pool().offset((int) word),
              column.pool().length((int) word),
              StandardCharsets.ISO_8859_1);
    };
  }

  public static List<List<Object>> rows(Batch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(row ->
            Arrays.asList(batch.columns().stream().map(column -> value(column, row)).toArray()))
        .toList();
  }
}
