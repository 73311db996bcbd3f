package dev.mullion.generator;

import static java.util.stream.Collectors.joining;

import dev.mullion.testing.Reordered;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A generated input: a unique {@code id}, and columns whose cells are positions in {@link
 * SampleType#literals()}.
 *
 * @param ids the rows that are present, in arrival order
 */
record Table(List<Column> columns, List<Integer> ids) {
  /** Frames of up to this many rows are bit for bit in every mode. */
  static final int EXACT_ROWS = 64;

  private static final int PADDING_BYTES = 15_000;

  private static final Map<SampleType, Row> VALUES = new ConcurrentHashMap<>();

  record Column(String name, SampleType type, List<Integer> cellsById) {}

  static Table random(Dice dice) {
    int rows = dice.between(0, dice.of(6, 20, 40, EXACT_ROWS, EXACT_ROWS, 400));
    List<SampleType> types = new ArrayList<>();
    types.add(dice.of(SampleType.INT, SampleType.LONG));
    types.add(dice.of(SampleType.DOUBLE, SampleType.MONEY, SampleType.SMALL_DECIMAL));
    types.add(dice.of(SampleType.STRING, SampleType.TIMESTAMP, SampleType.DATE));
    types.addAll(dice.times(1, 4, () -> dice.of(SampleType.available())));
    List<Column> columns = new ArrayList<>();
    for (SampleType type : types) {
      columns.add(new Column("c" + columns.size(), type, cells(dice, type, rows)));
    }
    List<Integer> ids = IntStream.range(0, rows).boxed().toList();
    return new Table(columns, dice.chance(0.8) ? dice.shuffled(ids) : ids);
  }

  private static List<Integer> cells(Dice dice, SampleType type, int rows) {
    int nullCell = type.literals().size() - 1;
    boolean hasAwkward = nullCell > SampleType.ORDINARY_VALUES;
    double awkward = hasAwkward ? dice.of(0.0, 0.0, 0.3, 0.9) : 0;
    double nulls = dice.of(0.0, 0.0, 0.0, 0.1, 0.1, 0.3, 0.8, 0.98);
    int distinct = dice.of(1, 2, 3, 6, 12, 40, 40);
    List<Integer> domain =
        dice.times(
            distinct,
            distinct,
            () ->
                dice.chance(awkward)
                    ? dice.between(SampleType.ORDINARY_VALUES, nullCell - 1)
                    : dice.between(0, SampleType.ORDINARY_VALUES - 1));
    return dice.times(rows, rows, () -> dice.chance(nulls) ? nullCell : dice.of(domain));
  }

  Dataset<Row> toDataFrame(SparkSession session, Circumstances circumstances) {
    StructType schema = new StructType().add("id", "int", false);
    for (Column column : columns) {
      boolean nullable = ids.stream().anyMatch(id -> value(column, id) == null);
      schema = schema.add(column.name, values(column.type).schema().apply(0).dataType(), nullable);
    }
    List<Row> rows = new ArrayList<>();
    for (int id : ids) {
      List<Object> row = new ArrayList<>(List.of(id));
      columns.forEach(column -> row.add(value(column, id)));
      if (circumstances.padded()) {
        row.add((id + ",").repeat(PADDING_BYTES / 3));
      }
      rows.add(RowFactory.create(row.toArray()));
    }
    if (circumstances.padded()) {
      schema = schema.add("padding", "string", false);
    }
    return circumstances.reordered()
        ? session.createDataFrame(Reordered.rows(session, rows, 2), schema)
        : session.createDataFrame(rows, schema);
  }

  /** The same rows as SQL, for a report. */
  @Override
  public String toString() {
    List<String> rows = new ArrayList<>();
    for (int id : ids) {
      rows.add(
          columns.stream()
              .map(column -> ", " + column.type.literals().get(column.cellsById.get(id)))
              .collect(joining("", "(" + id, ")")));
    }
    String names = columns.stream().map(column -> ", " + column.name).collect(joining());
    return "VALUES\n  " + String.join(",\n  ", rows) + " AS t(id" + names + ")";
  }

  private static Object value(Column column, int id) {
    return values(column.type).get(column.cellsById.get(id));
  }

  /** Evaluated once, because analysing a literal for each cell would cost more than the query. */
  private static Row values(SampleType type) {
    return VALUES.computeIfAbsent(
        type,
        absent ->
            Sessions.isolated()
                .stock()
                .sql("SELECT " + String.join(", ", type.literals()))
                .first());
  }
}
