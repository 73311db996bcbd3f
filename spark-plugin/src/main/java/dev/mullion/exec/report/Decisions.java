package dev.mullion.exec.report;

import dev.mullion.rules.Settings;
import dev.mullion.rules.call.Arguments;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What was rewritten or declined lately in each session, for {@code mullion_decisions()}. */
public final class Decisions {
  private static final Logger LOG = LoggerFactory.getLogger(Decisions.class);
  private static final int KEPT = 200;
  private static final int MAX_TEXT = 4000;

  /** Adaptive execution plans the same logical node again after each stage. */
  private static final TreeNodeTag<Boolean> REPORTED = new TreeNodeTag<>("mullion.reported");

  private static final Map<SQLConf, Decisions> BY_SESSION = new WeakHashMap<>();

  private final Deque<Row> rows = new ArrayDeque<>();
  private long count;

  private Decisions() {}

  public static void rewritten(String windows, String kernels) {
    add("rewritten", windows, kernels);
  }

  public static void notSplit(String windows, String reason) {
    LOG.info("Mullion keeps a hot key of a window on one task because {}", reason);
    add("not split", windows, reason);
  }

  public static void declined(Window window, String reason, Settings settings) {
    if (settings.failOnDecline()) {
      throw new UnsupportedOperationException(
          "Mullion leaves a window to Spark because "
              + reason
              + ", and spark.mullion.failOnDecline is true");
    }
    if (isFirstReport(window)) {
      LOG.info("Mullion leaves a window to Spark because {}", reason);
      add("declined", window.windowExpressions().mkString(", "), reason);
    }
  }

  public static void declinedAggregate(String aggregate, String reason) {
    LOG.info("Mullion leaves an aggregate to Spark because {}", reason);
    add("declined", aggregate, reason);
  }

  public static boolean isFirstReport(LogicalPlan plan) {
    boolean first = plan.getTagValue(REPORTED).isEmpty();
    plan.setTagValue(REPORTED, true);
    return first;
  }

  private static synchronized void add(String outcome, String window, String detail) {
    Decisions session = BY_SESSION.computeIfAbsent(SQLConf.get(), conf -> new Decisions());
    session.rows.add(RowFactory.create(++session.count, outcome, shorten(window), shorten(detail)));
    if (session.rows.size() > KEPT) {
      session.rows.remove();
    }
  }

  private static String shorten(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }

  public static synchronized LogicalPlan table(Arguments arguments) {
    if (!arguments.values().isEmpty()) {
      throw arguments.mismatch("no arguments");
    }
    StructType schema =
        new StructType()
            .add("id", DataTypes.LongType, false)
            .add("outcome", DataTypes.StringType, false)
            .add("window", DataTypes.StringType, false)
            .add("detail", DataTypes.StringType, false);
    Decisions session = BY_SESSION.getOrDefault(SQLConf.get(), new Decisions());
    return LocalRelation$.MODULE$.fromExternalRows(
        Scala.seq(
            Scala.<Attribute>list(
                org.apache.spark.sql.catalyst.types.DataTypeUtils.toAttributes(schema))),
        Scala.seq(List.copyOf(session.rows)));
  }
}
