-- Extremes and a count over the last six hours.
SELECT id, turbine, taken, max(wind) OVER w AS gust, min(power) OVER w AS dip, count(wind) OVER w AS known
FROM readings WINDOW w AS (PARTITION BY turbine ORDER BY taken RANGE BETWEEN INTERVAL 6 HOURS PRECEDING AND CURRENT ROW)
