package dev.mullion.exec.scan;

import dev.mullion.exec.compat.Dictionaries;
import dev.mullion.exec.rows.Values;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.column.Wide;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads one of Spark's column vectors into a column, which lives until the next read. */
final class VectorReader {
  private static final int ROWS_TO_FIND_RUNS = 64;

  private final DataType type;
  private final StorageType layout;
  private final ColumnBuffer out;
  private int[] identity = new int[0];
  private int[] sources = new int[0];
  private int[] targets = new int[0];
  private int[] codesById = new int[0];
  private int usedIds;
  private @Nullable Object dictionary;

  VectorReader(DataType type) {
    this.type = type;
    this.layout = StorageType.of(type);
    this.out = new ColumnBuffer(layout.valueType(), 0);
  }

  static boolean canReadInputs(Expression expression) {
    return Scala.<Attribute>list(expression.references()).stream()
        .map(Attribute::dataType)
        .noneMatch(type ->
            StorageType.of(type) == StorageType.OPAQUE || type instanceof UserDefinedType<?>);
  }

  /** Reads the given rows, or with null the first {@code count}. */
  Column read(ColumnVector vector, int @Nullable [] rows, int count) {
    startBatch(vector);
    out.ensure(count);
    if (identity.length < count) {
      identity = IntStream.range(0, count).toArray();
      sources = new int[count];
      targets = new int[count];
    }
    int[] wanted = rows == null ? identity : rows;
    if (!mayHaveNull(vector) && layout != StorageType.VOID) {
      readValues(vector, wanted, identity, count);
      return out.column();
    }
    int present = 0;
    for (int i = 0; i < count; i++) {
      boolean isNull = layout == StorageType.VOID || vector.isNullAt(wanted[i]);
      sources[present] = wanted[i];
      targets[present] = i;
      present += isNull ? 0 : 1;
    }
    // Null flags slow every later step, so a column without nulls gets none.
    if (present < count) {
      boolean[] nulls = out.nulls();
      Arrays.fill(nulls, 0, count, true);
      for (int i = 0; i < present; i++) {
        nulls[targets[i]] = false;
      }
      Arrays.fill(out.values(), 0, count, 0);
    }
    readValues(vector, sources, targets, present);
    return out.column();
  }

  /** The pool stays for as long as the vector's dictionary does. */
  @SuppressWarnings("ReferenceEquality")
  private void startBatch(ColumnVector vector) {
    Object last = dictionary;
    dictionary =
        layout.valueType() == ValueType.BYTES && isOwn(vector)
            ? Dictionaries.of((WritableColumnVector) vector)
            : null;
    if (dictionary != null && dictionary == last) {
      out.clearRows();
    } else {
      out.clear();
      Arrays.fill(codesById, 0, usedIds, 0);
      usedIds = 0;
    }
  }

  /** Spark's own vectors keep small decimals as integers, and may keep strings as a dictionary. */
  static boolean isOwn(ColumnVector vector) {
    return vector instanceof OnHeapColumnVector || vector instanceof OffHeapColumnVector;
  }

  /** Spark never asks a connector's vector whether it has nulls, so its answer may be wrong. */
  static boolean mayHaveNull(ColumnVector vector) {
    return !isOwn(vector) || vector.hasNull();
  }

  long retainedBytes() {
    return out.retainedBytes() + 12L * identity.length + 4L * codesById.length;
  }

  private void readValues(ColumnVector vector, int[] from, int[] to, int count) {
    boolean own = isOwn(vector);
    long[] values = out.values();
    switch (layout) {
      case LONG -> readLongs(vector, from, to, count, values);
      case INT -> readInts(vector, from, to, count, values);
      case DOUBLE -> readDoubles(vector, from, to, count, values);
      case BOOLEAN, BYTE, SHORT, FLOAT -> readSmall(vector, from, to, count, values);
      case DECIMAL, WIDE_DECIMAL -> {
        if (!own || layout == StorageType.WIDE_DECIMAL) {
          readDecimals(vector, own, from, to, count);
        } else if (((DecimalType) type).precision() <= Decimal.MAX_INT_DIGITS()) {
          readInts(vector, from, to, count, values);
        } else {
          readLongs(vector, from, to, count, values);
        }
      }
      case STRING, BINARY -> {
        if (!own) {
          for (int i = 0; i < count; i++) {
            values[to[i]] = readBytes(vector, from[i]);
          }
        } else if (((WritableColumnVector) vector).hasDictionary()) {
          readDictionary((WritableColumnVector) vector, from, to, count, values);
        } else if (count > 0) {
          readPlain((WritableColumnVector) vector, from, to, count, values);
        }
      }
      case VOID, OPAQUE -> {}
    }
  }

  private static void readLongs(
      ColumnVector vector, int[] from, int[] to, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[to[i]] = vector.getLong(from[i]);
    }
  }

  private static void readInts(
      ColumnVector vector, int[] from, int[] to, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[to[i]] = vector.getInt(from[i]);
    }
  }

  private static void readDoubles(
      ColumnVector vector, int[] from, int[] to, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[to[i]] = Double.doubleToRawLongBits(vector.getDouble(from[i]));
    }
  }

  private void readSmall(ColumnVector vector, int[] from, int[] to, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      if (layout == StorageType.FLOAT) {
        values[to[i]] = Double.doubleToRawLongBits(vector.getFloat(from[i]));
      } else if (layout == StorageType.BOOLEAN) {
        values[to[i]] = vector.getBoolean(from[i]) ? 1 : 0;
      } else {
        values[to[i]] =
            layout == StorageType.BYTE ? vector.getByte(from[i]) : vector.getShort(from[i]);
      }
    }
  }

  private void readDecimals(ColumnVector vector, boolean own, int[] from, int[] to, int count) {
    DecimalType decimal = (DecimalType) type;
    for (int i = 0; i < count; i++) {
      if (own) {
        UTF8String bytes = vector.getUTF8String(from[i]);
        Values.readWide(bytes.getBaseObject(), bytes.getBaseOffset(), bytes.numBytes(), out, to[i]);
      } else {
        Decimal value = vector.getDecimal(from[i], decimal.precision(), decimal.scale());
        Wide.set(
            out,
            to[i],
            value
                .toJavaBigDecimal()
                .setScale(decimal.scale(), RoundingMode.HALF_UP)
                .unscaledValue());
      }
    }
  }

  /** Where rows are stored by key, as the lines of an order are, a run of a value is one entry. */
  private void readPlain(
      WritableColumnVector vector, int[] from, int[] to, int count, long[] values) {
    BytePool pool = out.pool();
    // All values lie in one block of memory, so one string shows where it is.
    UTF8String first = vector.getUTF8String(from[0]);
    Object base = first.getBaseObject();
    long origin = first.getBaseOffset() - vector.getArrayOffset(from[0]);
    for (int i = 0; i < count; i++) {
      int code =
          Values.readBytes(
              base, origin + vector.getArrayOffset(from[i]), vector.getArrayLength(from[i]), pool);
      values[to[i]] = i < ROWS_TO_FIND_RUNS || code < i * 3 / 4 ? pool.mergeNewest() : code;
    }
  }

  private void readDictionary(
      WritableColumnVector vector, int[] from, int[] to, int count, long[] values) {
    WritableColumnVector ids = vector.getDictionaryIds();
    int maxId = 0;
    for (int i = 0; i < count; i++) {
      maxId = Math.max(maxId, ids.getDictId(from[i]));
    }
    if (codesById.length <= maxId) {
      codesById = Arrays.copyOf(codesById, 2 * maxId + 1);
    }
    usedIds = Math.max(usedIds, maxId + 1);
    int[] codes = codesById;
    for (int i = 0; i < count; i++) {
      int id = ids.getDictId(from[i]);
      if (codes[id] == 0) {
        codes[id] = readBytes(vector, from[i]);
      }
      values[to[i]] = codes[id];
    }
  }

  private int readBytes(ColumnVector vector, int row) {
    BytePool pool = out.pool();
    if (layout == StorageType.BINARY) {
      byte[] bytes = vector.getBinary(row);
      return pool.add(bytes, 0, bytes.length);
    }
    UTF8String string = vector.getUTF8String(row);
    return Values.readBytes(
        string.getBaseObject(), string.getBaseOffset(), string.numBytes(), pool);
  }
}
