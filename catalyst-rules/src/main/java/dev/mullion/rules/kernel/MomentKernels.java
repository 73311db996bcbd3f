package dev.mullion.rules.kernel;

import dev.mullion.kernels.aggregate.CovarianceKernel;
import dev.mullion.kernels.aggregate.MomentKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Fold;
import dev.mullion.rules.compat.Quirks;
import dev.mullion.rules.compat.Scala;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.Kurtosis;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrR2;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrReplacement;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSXY;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Skewness;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.jspecify.annotations.Nullable;

/** The kernels for Spark's statistical aggregates. */
final class MomentKernels {
  private static final Map<Class<?>, MomentKernel.Statistic> OF_VALUES =
      Map.of(
          VariancePop.class, MomentKernel.Statistic.VAR_POP,
          VarianceSamp.class, MomentKernel.Statistic.VAR_SAMP,
          StddevPop.class, MomentKernel.Statistic.STDDEV_POP,
          StddevSamp.class, MomentKernel.Statistic.STDDEV_SAMP,
          RegrReplacement.class, MomentKernel.Statistic.SUM_OF_SQUARES,
          Skewness.class, MomentKernel.Statistic.SKEWNESS,
          Kurtosis.class, MomentKernel.Statistic.KURTOSIS);
  private static final Map<Class<?>, CovarianceKernel.Statistic> OF_PAIRS =
      Map.of(
          CovPopulation.class, CovarianceKernel.Statistic.COVAR_POP,
          CovSample.class, CovarianceKernel.Statistic.COVAR_SAMP,
          RegrSXY.class, CovarianceKernel.Statistic.SUM_OF_PRODUCTS,
          Corr.class, CovarianceKernel.Statistic.CORRELATION,
          RegrR2.class, CovarianceKernel.Statistic.R_SQUARED,
          RegrSlope.class, CovarianceKernel.Statistic.SLOPE,
          RegrIntercept.class, CovarianceKernel.Statistic.INTERCEPT);

  private MomentKernels() {}

  static @Nullable Choice choose(AggregateFunction function, int floatWidth) {
    List<Expression> arguments = Scala.list(function.children());
    MomentKernel.Statistic ofValues = OF_VALUES.get(function.getClass());
    if (ofValues != null) {
      boolean undefinedIsNull = ((CentralMomentAgg) function).divideByZeroEvalResult().nullable();
      MomentKernel kernel = new MomentKernel(ofValues, undefinedIsNull);
      return new Choice("moments", new Fold<>(kernel, ValueType.DOUBLE, floatWidth), arguments);
    }
    CovarianceKernel.Statistic ofPairs = OF_PAIRS.get(function.getClass());
    if (ofPairs == null || (function instanceof RegrR2 fit && !Quirks.fitsConstantExactly(fit))) {
      return null;
    }
    if (function instanceof RegrSlope || function instanceof RegrIntercept) {
      if (!Quirks.REGRESSION_SKIPS_INCOMPLETE_PAIRS) {
        return null;
      }
      Collections.reverse(arguments);
    }
    CovarianceKernel kernel =
        new CovarianceKernel(
            ofPairs,
            function instanceof Corr corr
                ? corr.nullOnDivideByZero()
                : function instanceof CovSample sample && sample.nullOnDivideByZero(),
            function instanceof Corr corr && Quirks.flatCorrelationIsNull(corr));
    return new Choice("covariance", new Fold<>(kernel, ValueType.DOUBLE, floatWidth), arguments);
  }
}
