package dev.mullion.compare;

import dev.mullion.rules.type.StorageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Hashes a value of any Spark type. Spark's {@code xxhash64} will not do: it skips nulls, refuses
 * maps, and cannot tell -0.0 from 0.0 or strings that a collation holds equal.
 */
final class ValueHash {
  private static final long NULL = 0x6A09E667F3BCC908L;

  private ValueHash() {}

  static long combine(long first, long second) {
    return XXH64.hashLong(second, first);
  }

  static long of(SpecializedGetters values, int index, DataType type) {
    if (values.isNullAt(index)) {
      return NULL;
    }
    if (type instanceof UserDefinedType<?> userType) {
      return of(values, index, userType.sqlType());
    }
    if (type instanceof StructType struct) {
      return ofStruct(values.getStruct(index, struct.size()), struct);
    }
    if (type instanceof ArrayType array) {
      return ofArray(values.getArray(index), array.elementType());
    }
    if (type instanceof MapType map) {
      MapData entries = values.getMap(index);
      return combine(
          ofArray(entries.keyArray(), map.keyType()),
          ofArray(entries.valueArray(), map.valueType()));
    }
    if (StorageType.of(type) == StorageType.OPAQUE
        && (values instanceof UnsafeRow || values instanceof UnsafeArrayData)) {
      // A geometry, say, has no text form.
      return ofBytes(values.getBinary(index));
    }
    return ofAtom(values.get(index, type));
  }

  private static long ofStruct(InternalRow row, StructType type) {
    long hash = 0;
    for (int i = 0; i < type.size(); i++) {
      hash = combine(hash, of(row, i, type.fields()[i].dataType()));
    }
    return hash;
  }

  private static long ofArray(ArrayData array, DataType elementType) {
    long hash = array.numElements();
    for (int i = 0; i < array.numElements(); i++) {
      hash = combine(hash, of(array, i, elementType));
    }
    return hash;
  }

  private static long ofAtom(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return combine(0, Double.doubleToLongBits(((Number) value).doubleValue()));
    }
    if (value instanceof Number number) {
      return combine(0, number.longValue());
    }
    if (value instanceof UTF8String text) {
      return XXH64.hashUTF8String(text, 0);
    }
    if (value instanceof Decimal decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS()
          ? combine(0, decimal.toUnscaledLong())
          : ofBytes(decimal.toJavaBigDecimal().unscaledValue().toByteArray());
    }
    if (value instanceof byte[] bytes) {
      return ofBytes(bytes);
    }
    // Booleans, calendar intervals, variants and the types of later Spark lines.
    return ofAtom(UTF8String.fromString(value.toString()));
  }

  private static long ofBytes(byte[] bytes) {
    return XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, 0);
  }
}
