package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistryBase;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.AlterViewAs;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DescribeFunction;
import org.apache.spark.sql.catalyst.plans.logical.DropFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RefreshFunction;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.execution.command.CreateFunctionCommand;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.Tuple3;
import scala.collection.Seq;

/**
 * Offers Mullion's functions as temporary ones, since this line has no later chance to add them. A
 * user's temporary function replaces ours, and ours hands its calls to a permanent one.
 */
public final class FunctionLookup {
  private FunctionLookup() {}

  /** A session's preparation runs whenever it parses SQL. */
  public static void inject(
      SparkSessionExtensions extensions,
      List<OwnFunction<Expression>> scalars,
      List<OwnFunction<LogicalPlan>> tables,
      Function<SparkSession, Runnable> preparations) {
    List<Entry<?>> entries = new ArrayList<>();
    for (OwnFunction<Expression> function : scalars) {
      var entry =
          new Entry<>(
              function, arguments -> call(function, arguments), SessionState::functionRegistry);
      extensions.injectFunction(new Tuple3<>(entry.id(), function.info(), entry.builder()));
      entries.add(entry);
    }
    // No table function of a user's is permanent on this line.
    for (OwnFunction<LogicalPlan> function : tables) {
      var entry = new Entry<>(function, function::call, SessionState::tableFunctionRegistry);
      extensions.injectTableFunction(new Tuple3<>(entry.id(), function.info(), entry.builder()));
      entries.add(entry);
    }
    extensions.injectParser((session, parser) -> {
      Runnable preparation = preparations.apply(session);
      return ParserHook.around(
          parser,
          (text, parsed) -> {
            preparation.run();
            String lower = text.toLowerCase(Locale.ROOT);
            entries.stream()
                .filter(entry -> lower.contains(entry.function().name()))
                .forEach(entry -> entry.adjust(session, parsed));
          });
    });
  }

  private static Expression call(OwnFunction<Expression> function, Seq<Expression> arguments) {
    SparkSession session = SparkSession.active();
    UnresolvedFunction users = permanent(session, function.name(), arguments);
    if (users == null) {
      return function.call(arguments);
    }
    List<String> name = Scala.list(users.nameParts());
    // Spark applies DISTINCT and FILTER only to a resolved aggregate.
    return name.get(0).equals(CatalogManager.SESSION_CATALOG_NAME())
        ? session
            .sessionState()
            .catalog()
            .resolvePersistentFunction(
                new FunctionIdentifier(function.name(), Option.apply(name.get(1))), arguments)
        : users;
  }

  /** A call by its full name of the user's permanent function, if there is one. */
  private static @Nullable UnresolvedFunction permanent(
      SparkSession session, String name, Seq<Expression> arguments) {
    List<String> parts = Scala.list(AnalysisContext.get().catalogAndNamespace());
    if (parts.isEmpty()) {
      CatalogManager catalogs = session.sessionState().catalogManager();
      parts.add(catalogs.currentCatalog().name());
      parts.addAll(List.of(catalogs.currentNamespace()));
    }
    parts.add(name);
    var call = new UnresolvedFunction(Scala.seq(parts), arguments, false, Option.empty(), false);
    return OwnFunction.sparkFinds(session, call) ? call : null;
  }

  /** One of our functions, and the registry of a session that holds it. */
  private record Entry<T>(
      OwnFunction<T> function,
      Function1<Seq<Expression>, T> builder,
      Function<SessionState, FunctionRegistryBase<T>> registries) {
    FunctionIdentifier id() {
      return new FunctionIdentifier(function.name());
    }

    /** Leaves the registry for a statement that would trip over ours, and returns once it can. */
    void adjust(SparkSession session, Object parsed) {
      FunctionRegistryBase<T> registry = registries.apply(session.sessionState());
      boolean inTheWay = isInTheWay(session, parsed, !registry.functionExists(id()));
      synchronized (registry) {
        var held = Scala.orNull(registry.lookupFunctionBuilder(id()));
        if (held == null && !inTheWay) {
          registry.registerFunction(id(), function.info(), builder);
        } else if (builder.equals(held) && inTheWay) {
          registry.dropFunction(id());
        }
      }
    }

    private boolean isInTheWay(SparkSession session, Object parsed, boolean hasLeft) {
      if (parsed instanceof CreateFunctionCommand create) {
        return create.identifier().funcName().equalsIgnoreCase(function.name());
      }
      // The views that a new view reads are parsed later, and must not bring ours back.
      return (hasLeft
              || parsed instanceof CreateView
              || parsed instanceof AlterViewAs
              || parsed instanceof DescribeFunction
              || parsed instanceof RefreshFunction
              || parsed instanceof DropFunction)
          && permanent(session, function.name(), Scala.seq(List.of())) != null;
    }
  }
}
