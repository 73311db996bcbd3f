package dev.mullion.compare;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.execution.CommandExecutionMode;

/** A file that holds one query. */
record QueryFile(Path path, String sql) {
  private static final int MAX_MEGABYTES = 16;
  private static final String TABLE_HINT = "; a table is given as NAME=PATH";

  static QueryFile read(Path path) {
    try {
      if (Files.isDirectory(path) || Files.size(path) > MAX_MEGABYTES << 20) {
        throw new CompareException(
            path + ": not an SQL file of at most " + MAX_MEGABYTES + " MB" + TABLE_HINT);
      }
      return new QueryFile(path, Files.readString(path).replaceFirst("^\uFEFF", ""));
    } catch (CharacterCodingException e) {
      throw new CompareException(path + ": not text in UTF-8" + TABLE_HINT);
    } catch (AccessDeniedException e) {
      throw new CompareException(path + ": permission denied");
    } catch (NoSuchFileException e) {
      throw new CompareException(path + ": no such file");
    } catch (IOException e) {
      throw new CompareException(path.toString(), e);
    }
  }

  static LogicalPlan parse(SparkSession spark, String sql) {
    try {
      return spark.sessionState().sqlParser().parsePlan(sql);
    } catch (ParseException e) {
      throw new CompareException(CompareException.oneLine(e));
    }
  }

  /** Resolves the query without running anything, and refuses every other kind of statement. */
  LogicalPlan analyze(SparkSession spark) {
    LogicalPlan parsed = parse(spark, sql);
    // The grammar goes first, since Spark runs CALL and EXECUTE IMMEDIATE as it analyzes them.
    // It is not enough: "FROM a INSERT INTO b" starts as a query does, and analyzing it may
    // alter b.
    if (startsAsQuery(spark) && !parsed.exists(ParsedStatement.class::isInstance)) {
      LogicalPlan analyzed =
          spark.sessionState().executePlan(parsed, CommandExecutionMode.SKIP()).analyzed();
      if (!analyzed.exists(Command.class::isInstance)) {
        return analyzed;
      }
    }
    throw new CompareException("not a query: Compare never runs a statement that may write");
  }

  private boolean startsAsQuery(SparkSession spark) {
    try {
      // This rule of the grammar takes no closing semicolon.
      spark.sessionState().sqlParser().parseQuery(sql.replace(';', ' '));
      return true;
    } catch (ParseException e) {
      return false;
    }
  }
}
