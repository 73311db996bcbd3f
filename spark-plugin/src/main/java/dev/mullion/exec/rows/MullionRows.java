package dev.mullion.exec.rows;

import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.kernels.column.Column;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Lets the generated code of the operators above a window read its columns in place. */
public final class MullionRows extends UnaryPlan implements CodegenSupport {
  private transient @Nullable CodegenSupport parent;

  public MullionRows(SparkPlan child) {
    super(child);
  }

  @Override
  public List<Object> fields() {
    return List.of(child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionRows(newChild);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child().output().toList();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child().outputOrdering().toList();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child().execute();
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport newParent) {
    parent = newParent;
  }

  @Override
  public boolean canCheckLimitNotReached() {
    return true;
  }

  @Override
  public scala.collection.immutable.List<RDD<InternalRow>> inputRDDs() {
    return Scala.seq(List.of(child().execute()));
  }

  @Override
  public String doProduce(CodegenContext context) {
    List<Attribute> columns = Scala.list(output());
    String schema = context.addReferenceObj("schema", Schema.of(columns), null);
    String cursorType = BatchCursor.class.getName();
    String cursor =
        field(
            context,
            cursorType,
            "cursor",
            name -> name + " = new " + cursorType + "(inputs[0], " + schema + ");");
    String position = field(context, "int", "position", name -> "");
    String size = field(context, "int", "size", name -> "");
    String row = context.freshName("row");

    StringBuilder load = new StringBuilder();
    List<ExprCode> values = new ArrayList<>();
    for (int c = 0; c < columns.size(); c++) {
      String column = field(context, Column.class.getName(), "column", name -> "");
      String words = field(context, "long[]", "words", name -> "");
      String nulls = field(context, "boolean[]", "nulls", name -> "");
      load.append(
          "%1$s = %4$s.column(%5$s); %2$s = %1$s.values(); %3$s = %1$s.nulls();\n"
              .formatted(column, words, nulls, cursor, c));
      DataType type = columns.get(c).dataType();
      String value =
          value(
              type,
              words + "[" + row + "]",
              column + ", " + row,
              cursor + ".field(" + c + ", " + row + ")");
      values.add(
          variable(
              context, columns.get(c), nulls + " != null && " + nulls + "[" + row + "]", value));
    }
    String function = context.freshName("nextBatch");
    String nextBatch =
        context.addNewFunction(
            function,
            """
            private boolean %s() {
              %s = 0;
              %s = %s.next();
              if (%3$s == 0) return false;
              %5$s
              return true;
            }\
            """
                .formatted(function, position, size, cursor, load),
            false);
    context.currentVars_$eq(null);
    String stop =
        Objects.requireNonNull(parent).needStopCheck()
            ? "if (shouldStop()) { %s = %s + 1; return; }".formatted(position, row)
            : "";
    // A limit is checked per row, since the rows after it must not be evaluated.
    return """
    while (%1$s (%2$s < %3$s || %4$s())) {
      for (int %5$s = %2$s; %1$s %5$s < %3$s; %5$s++) {
        %6$s
        %7$s
      }
      %2$s = %3$s;
    }\
    """
        .formatted(
            limitNotReachedCond(),
            position,
            size,
            nextBatch,
            row,
            consume(context, Scala.seq(values), null).trim(),
            stop);
  }

  private static String field(
      CodegenContext context, String type, String name, Function1<String, String> initialize) {
    return context.addMutableState(type, name, initialize, true, true);
  }

  private static String value(DataType type, String word, String columnAndRow, String fieldRow) {
    String helper = Values.class.getName();
    String digits =
        StorageType.stored(type) instanceof DecimalType decimal
            ? decimal.precision() + ", " + decimal.scale()
            : "";
    return switch (StorageType.of(type)) {
      case BOOLEAN -> word + " != 0";
      case BYTE, SHORT, INT, LONG -> "(" + CodeGenerator.javaType(type) + ") " + word;
      case FLOAT, DOUBLE ->
          "(" + CodeGenerator.javaType(type) + ") java.lang.Double.longBitsToDouble(" + word + ")";
      case DECIMAL -> "Decimal.createUnsafe(" + word + ", " + digits + ")";
      case WIDE_DECIMAL -> helper + ".wideDecimal(" + columnAndRow + ", " + digits + ")";
      case STRING -> helper + ".string(" + columnAndRow + ")";
      case BINARY -> helper + ".binary(" + columnAndRow + ")";
      case OPAQUE -> CodeGenerator.getValue(fieldRow, type, "0");
      case VOID -> "null";
    };
  }

  private static ExprCode variable(
      CodegenContext context, Attribute column, String isNull, String value) {
    DataType type = column.dataType();
    String nullName = context.freshName("isNull");
    String name = context.freshName("value");
    String javaType = CodeGenerator.javaType(type);
    // A null row's word is zero, so only objects need the test.
    boolean guarded = column.nullable() && !CodeGenerator.isPrimitiveType(type);
    String code =
        (column.nullable() ? "boolean " + nullName + " = " + isNull + ";\n" : "")
            + javaType
            + " "
            + name
            + " = "
            + (guarded ? nullName + " ? null : " : "")
            + "("
            + value
            + ");";
    return new ExprCode(
        new CodeBlock(Scala.seq(List.of(code)), Scala.seq(List.of())),
        column.nullable() ? JavaCode.isNullVariable(nullName) : FalseLiteral$.MODULE$,
        JavaCode.variable(name, type));
  }
}
