-- The known values on either side of a gap, with every column.
SELECT *, last_value(wind) IGNORE NULLS OVER (PARTITION BY turbine ORDER BY taken) AS before,
  lead(wind) IGNORE NULLS OVER (PARTITION BY turbine ORDER BY taken) AS after
FROM readings
