package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;

/** A time zone's offsets, remembered for each span of 19 hours in which they do not change. */
public final class LocalClock {
  public static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private static final int SPAN_BITS = 36;

  /** Spans in 35 years. */
  private static final int SLOTS = 1 << 14;

  /** Within this, neither a local time nor the distance between two overflows. */
  private static final long MAX_MICROS = Long.MAX_VALUE / 4;

  private static final int CHANGES = Integer.MIN_VALUE;

  /** One table for each zone, of which there are some hundreds, serves all tasks. */
  private static final Map<ZoneId, LocalClock> CHANGING = new ConcurrentHashMap<>();

  private final ZoneRules rules;
  private final boolean isFixed;
  private final int secondsIn1970;

  /** A span in the high half and its offset in the low, so that threads see both or neither. */
  private final AtomicLongArray known;

  private LocalClock(ZoneId zone) {
    rules = zone.getRules();
    isFixed = rules.isFixedOffset();
    secondsIn1970 = secondsAt(0);
    long[] noSpans = new long[isFixed ? 0 : SLOTS];
    Arrays.fill(noSpans, Long.MAX_VALUE);
    known = new AtomicLongArray(noSpans);
  }

  public static LocalClock of(ZoneId zone) {
    return zone.getRules().isFixedOffset()
        ? new LocalClock(zone)
        : CHANGING.computeIfAbsent(zone, LocalClock::new);
  }

  /** What the clock shows at each timestamp, in microseconds since it showed 1970. */
  public Column read(Column timestamps, int size) {
    long[] instants = timestamps.values();
    long[] local = new long[size];
    for (int i = 0; i < size; i++) {
      if (instants[i] > MAX_MICROS || instants[i] < -MAX_MICROS) {
        throw new NeedsGeneralPath();
      }
      local[i] = timestamps.isNull(i) ? 0 : instants[i] + offsetAt(instants[i]);
    }
    return timestamps.withValues(ValueType.LONG, local);
  }

  /** In microseconds. */
  long offsetAt(long instant) {
    if (isFixed) {
      return 1_000_000L * secondsIn1970;
    }
    int span = (int) (instant >> SPAN_BITS);
    int slot = span & (SLOTS - 1);
    long entry = known.getOpaque(slot);
    if (entry >> Integer.SIZE != span) {
      entry = (long) span << Integer.SIZE | Integer.toUnsignedLong(secondsThroughout(span));
      known.setOpaque(slot, entry);
    }
    int seconds = (int) entry;
    return 1_000_000L * (seconds == CHANGES ? secondsAt(instant) : seconds);
  }

  private int secondsThroughout(int span) {
    long first = (long) span << SPAN_BITS;
    long last = first + ((1L << SPAN_BITS) - 1);
    ZoneOffsetTransition next = rules.nextTransition(toInstant(first));
    boolean steady = next == null || next.getInstant().isAfter(toInstant(last));
    return steady ? secondsAt(first) : CHANGES;
  }

  private static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private int secondsAt(long instant) {
    return rules.getOffset(toInstant(instant)).getTotalSeconds();
  }
}
