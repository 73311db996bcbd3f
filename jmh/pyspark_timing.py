"""Times DataFrame queries from PySpark, with Mullion off and on. See docs/benchmarks.md."""

import sys
import time
from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as sf

RUNS = 3


def change(events: DataFrame) -> DataFrame:
    visits = Window.partitionBy("user_id").orderBy("ts", "id")
    return events.select("id", (sf.col("amount") - sf.lag("amount").over(visits)).alias("change"))


def features(events: DataFrame) -> DataFrame:
    trades = Window.partitionBy("ticker").orderBy("ts", "id")
    rows = events.select("id", "ticker", "ts", "amount")
    for width in (3, 7, 14):
        rows = rows.withColumn(f"mean{width}", sf.avg("amount").over(trades.rowsBetween(-width, 0)))
    return rows


def latest(events: DataFrame) -> DataFrame:
    newest = Window.partitionBy("user_id").orderBy(sf.desc("ts"), "id")
    return events.withColumn("rn", sf.row_number().over(newest)).where("rn = 1")


def seconds(query: Callable[[DataFrame], DataFrame], events: DataFrame) -> float:
    start = time.perf_counter()
    query(events).write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start


def main(path: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    events = spark.read.parquet(path)
    for query in (change, features, latest):
        best = []
        for enabled in (False, True):
            spark.conf.set("spark.mullion.enabled", enabled)
            best.append(min(seconds(query, events) for _ in range(RUNS)))
        print(f"| {query.__name__} | {best[0]:.2f} | {best[1]:.2f} | {best[0] / best[1]:.1f}x |")


if __name__ == "__main__":
    main(sys.argv[1])
