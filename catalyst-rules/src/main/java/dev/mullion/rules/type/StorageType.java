package dev.mullion.rules.type;

import dev.mullion.kernels.column.ValueType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.UserDefinedType;

/** How a Spark type is stored in a row, and so in a column. */
public enum StorageType {
  BOOLEAN(ValueType.LONG),
  BYTE(ValueType.LONG),
  SHORT(ValueType.LONG),
  INT(ValueType.LONG),
  LONG(ValueType.LONG),
  FLOAT(ValueType.DOUBLE),
  DOUBLE(ValueType.DOUBLE),
  /** Up to 18 digits. */
  DECIMAL(ValueType.LONG),
  WIDE_DECIMAL(ValueType.WIDE),
  STRING(ValueType.BYTES),
  BINARY(ValueType.BYTES),
  /** Any other type of variable length, carried as the bytes that it has in an UnsafeRow. */
  OPAQUE(ValueType.BYTES),
  /** The type of a bare NULL. */
  VOID(ValueType.LONG);

  private final ValueType valueType;

  StorageType(ValueType valueType) {
    this.valueType = valueType;
  }

  public ValueType valueType() {
    return valueType;
  }

  public static StorageType of(DataType declared) {
    DataType type = stored(declared);
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? DECIMAL : WIDE_DECIMAL;
    } else if (type instanceof NullType) {
      return VOID;
    }
    return switch (CodeGenerator.javaType(type)) {
      case "boolean" -> BOOLEAN;
      case "byte" -> BYTE;
      case "short" -> SHORT;
      case "int" -> INT;
      case "long" -> LONG;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      case "UTF8String" -> STRING;
      case "byte[]" -> BINARY;
      default -> OPAQUE;
    };
  }

  /** The type itself, or what a user-defined type is stored as. */
  public static DataType stored(DataType type) {
    return type instanceof UserDefinedType<?> userType ? stored(userType.sqlType()) : type;
  }

  public static List<ValueType> valueTypes(List<? extends Expression> expressions) {
    return expressions.stream().map(e -> of(e.dataType()).valueType).toList();
  }

  /** Whether a column's own words or bytes order and equate its values as Spark does. */
  public static boolean isPlainKey(DataType type) {
    StorageType layout = of(type);
    return layout == STRING ? stored(type).equals(DataTypes.StringType) : layout != OPAQUE;
  }
}
