package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;

/**
 * Statistics of the central moments of doubles. {@link #add} rounds exactly as Spark's update does,
 * so no expression in it may be rearranged.
 *
 * @param undefinedIsNull whether too few or only equal values give null, rather than NaN
 */
public record MomentKernel(Statistic statistic, boolean undefinedIsNull)
    implements FrameKernel<MomentKernel.State> {
  /** What to compute. */
  public enum Statistic {
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    SUM_OF_SQUARES,
    SKEWNESS,
    KURTOSIS
  }

  /** The count, the mean, and the sums of the powers of the distances from it. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private double n;
    private double mean;
    private double m2;
    private double m3;
    private double m4;

    public double count() {
      return n;
    }

    public double mean() {
      return mean;
    }

    public double sumOfSquares() {
      return m2;
    }

    public State set(double newN, double newMean, double newM2, double newM3, double newM4) {
      n = newN;
      mean = newMean;
      m2 = newM2;
      m3 = newM3;
      m4 = newM4;
      return this;
    }
  }

  private boolean needsHigherMoments() {
    return statistic == Statistic.SKEWNESS || statistic == Statistic.KURTOSIS;
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    return state.set(0, 0, 0, 0, 0);
  }

  @Override
  public void add(State s, Input row) {
    double delta = row.getDouble(0) - s.mean;
    s.n += 1;
    double step = delta / s.n;
    s.mean += step;
    s.m2 += delta * (delta - step);
    if (needsHigherMoments()) {
      double delta2 = delta * delta;
      double step2 = step * step;
      s.m3 = s.m3 - 3 * step * s.m2 + delta * (delta2 - step2);
      s.m4 = s.m4 - 4 * step * s.m3 - 6 * step2 * s.m2 + delta * (delta * delta2 - step * step2);
    }
  }

  @Override
  public void merge(State s, State later) {
    if (s.n == 0) {
      s.set(later.n, later.mean, later.m2, later.m3, later.m4);
    } else if (later.n != 0) {
      double a = s.n;
      double b = later.n;
      double delta = later.mean - s.mean;
      s.n = a + b;
      double step = delta / s.n;
      double between = delta * step * a * b;
      if (needsHigherMoments()) {
        s.m4 +=
            later.m4
                + between * step * step * (a * a - a * b + b * b)
                + 6 * step * step * (a * a * later.m2 + b * b * s.m2)
                + 4 * step * (a * later.m3 - b * s.m3);
        s.m3 += later.m3 + between * step * (a - b) + 3 * step * (a * later.m2 - b * s.m2);
      }
      s.m2 += later.m2 + between;
      s.mean += step * b;
    }
  }

  @Override
  public void result(State s, Output out) {
    boolean sample = statistic == Statistic.VAR_SAMP || statistic == Statistic.STDDEV_SAMP;
    boolean undefined = sample ? s.n == 1 : needsHigherMoments() && s.m2 == 0;
    if (s.n == 0 || (undefined && undefinedIsNull)) {
      out.setNull();
    } else if (undefined) {
      out.setDouble(Double.NaN);
    } else if (needsHigherMoments()) {
      out.setDouble(shape(s));
    } else if (statistic == Statistic.SUM_OF_SQUARES) {
      out.setDouble(s.m2);
    } else {
      double variance = s.m2 / (sample ? s.n - 1 : s.n);
      boolean root = statistic == Statistic.STDDEV_POP || statistic == Statistic.STDDEV_SAMP;
      out.setDouble(root ? Math.sqrt(variance) : variance);
    }
  }

  private double shape(State s) {
    boolean skewness = statistic == Statistic.SKEWNESS;
    double divisor = skewness ? Math.sqrt(s.m2 * s.m2 * s.m2) : s.m2 * s.m2;
    if (divisor == 0) {
      // It underflowed, and Spark's division then gives null or an error.
      throw new NeedsGeneralPath();
    }
    return skewness ? Math.sqrt(s.n) * s.m3 / divisor : s.n * s.m4 / divisor - 3;
  }
}
