"""pandas-on-Spark, with pandas itself as the judge, and a pandas UDF beside our windows."""

import unittest
from collections.abc import Callable
from typing import Any

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as sf

# Each of these becomes a global window.
METHODS: dict[str, Callable[[Any], Any]] = {
    "rank": lambda series: series.rank(),
    "cumsum": lambda series: series.cumsum(),
    "ffill": lambda series: series.ffill(),
    "rolling": lambda series: series.rolling(5).mean(),
}


class PandasOnSparkTest(unittest.TestCase):
    def test_methods(self) -> None:
        spark = SparkSession.builder.config("spark.mullion.failOnDecline", True).getOrCreate()
        rows = spark.range(0, 5000, 1, 4).selectExpr("id", "CAST(id * 7919 % 101 AS DOUBLE) AS x")
        full: Any = rows.pandas_api("id")["x"]
        gaps = full.where(full > 20)
        for name, method in METHODS.items():
            with self.subTest(name):
                series = gaps if name == "ffill" else full
                result = method(series)
                actual = result.to_pandas().sort_index().fillna(-1).round(9)
                expected = method(series.to_pandas()).fillna(-1).round(9)
                self.assertEqual(actual.tolist(), expected.tolist())

                result.to_frame().to_spark().createOrReplaceTempView("result")
                plan = spark.sql("EXPLAIN SELECT * FROM result").collect()[0][0]
                self.assertIn("MullionWindow", plan)

    def test_udf_window_beside_ours(self) -> None:
        spark = SparkSession.builder.config("spark.mullion.failOnDecline", False).getOrCreate()
        functions: Any = sf
        kind = functions.PandasUDFType.GROUPED_AGG
        mean = functions.pandas_udf(lambda x: x.mean(), "double", kind)
        window = Window.partitionBy(sf.col("id") % 3).orderBy("id")
        results = {}
        for enabled in (False, True):
            spark.conf.set("spark.mullion.enabled", enabled)
            spark.range(0, 90, 1, 2).select(
                "id",
                mean("id").over(window.rowsBetween(-2, 0)).alias("mean"),
                sf.lag("id").over(window).alias("before"),
            ).createOrReplaceTempView("mixed")
            results[enabled] = sorted(spark.table("mixed").collect())
        self.assertEqual(results[True], results[False])
        self.assertIn("MullionWindow", spark.sql("EXPLAIN SELECT * FROM mixed").collect()[0][0])


if __name__ == "__main__":
    unittest.main()
