"""Checks how Mullion's functions meet a Python client, classic or over Spark Connect."""

import unittest

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

REFUSED = {
    "ewma(id, 2) OVER (ORDER BY id)": "alpha of ewma",
    "ewma(id, alpha => 0.5) OVER (ORDER BY id)": "ewma takes its arguments by position",
    "sessionize(id) OVER (ORDER BY id)": "sessionize takes",
    "sessionize(now(), make_interval(0, 0, 0, 2000000000)) OVER (ORDER BY id)": "gap of sessionize",
    "absent(id) OVER ()": "Kernel absent cannot be loaded",
    "(SELECT max(id) FROM mullion_decisions(1))": "mullion_decisions takes no arguments",
}


class FunctionsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.spark = SparkSession.builder.getOrCreate()

    def assert_refused(self, sql: str, message: str) -> None:
        with self.assertRaises(AnalysisException) as caught:
            self.spark.sql(sql).collect()
        self.assertIn(message, str(caught.exception))
        self.assertTrue(caught.exception.getCondition())

    def test_a_bad_call_names_its_function(self) -> None:
        self.spark.conf.set("spark.mullion.kernels", "absent=com.example.Absent")
        for call, message in REFUSED.items():
            with self.subTest(call):
                self.assert_refused(f"SELECT {call} FROM range(3)", message)

    def test_a_bad_kernel_list_says_why(self) -> None:
        self.assert_refused("SET spark.mullion.kernels=com.x.A", "is not of the form name=class")

    def test_a_python_function_wins_until_it_is_dropped(self) -> None:
        self.spark.udf.register("ewma", lambda x, alpha: 42.0, "double")
        self.assertEqual(self.spark.sql("SELECT ewma(1, 0.5)").collect()[0][0], 42.0)
        self.spark.sql("DROP TEMPORARY FUNCTION ewma")
        ours = self.spark.sql("SELECT ewma(id, 0.5) OVER (ORDER BY id) FROM range(2)")
        self.assertCountEqual([row[0] for row in ours.collect()], [0.0, 0.5])


if __name__ == "__main__":
    unittest.main()
