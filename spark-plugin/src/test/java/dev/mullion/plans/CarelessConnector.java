package dev.mullion.plans;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** A columnar source of one batch, whose vectors have nulls and say that they have none. */
public final class CarelessConnector implements TableProvider {
  static final int ROWS = 3000;
  private static final StructType SCHEMA = StructType.fromDDL("id BIGINT, n BIGINT, s STRING");

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return SCHEMA;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new OneBatch();
  }

  private record OneBatch()
      implements SupportsRead, Scan, Batch, InputPartition, PartitionReaderFactory {
    @Override
    public String name() {
      return "careless";
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 has no default for it.
    public StructType schema() {
      return SCHEMA;
    }

    @Override
    public StructType readSchema() {
      return SCHEMA;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () -> this;
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return new InputPartition[] {this};
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return this;
    }

    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException();
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new Reader();
    }
  }

  private static final class Reader implements PartitionReader<ColumnarBatch> {
    private int calls;

    @Override
    public boolean next() {
      return calls++ == 0;
    }

    @Override
    public ColumnarBatch get() {
      StructField[] fields = SCHEMA.fields();
      ColumnVector[] vectors = {
        new Values(fields[0].dataType(), ROWS + 1),
        new Values(fields[1].dataType(), 3),
        new Values(fields[2].dataType(), 5)
      };
      return new ColumnarBatch(vectors, ROWS);
    }

    @Override
    public void close() {}
  }

  /** Extends a vector of Spark's only to inherit the getters that are never called. */
  private static final class Values extends ConstantColumnVector {
    private final int nullEvery;

    Values(DataType type, int nullEvery) {
      super(ROWS, type);
      this.nullEvery = nullEvery;
    }

    @Override
    public boolean hasNull() {
      return false;
    }

    @Override
    public boolean isNullAt(int row) {
      return (row + 1) % nullEvery == 0;
    }

    @Override
    public long getLong(int row) {
      return row;
    }

    @Override
    public UTF8String getUTF8String(int row) {
      return UTF8String.fromString(Integer.toString(row).repeat(200));
    }
  }
}
