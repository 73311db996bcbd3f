-- A correlation over the last 50 readings.
SELECT id, turbine, corr(wind, power) OVER (PARTITION BY turbine ORDER BY taken ROWS 49 PRECEDING) AS fit FROM readings
