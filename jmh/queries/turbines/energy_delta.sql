-- The change of a counter, and the time that it took.
SELECT id, turbine, sensor, energy - lag(energy) OVER w AS gained, taken - lag(taken) OVER w AS elapsed
FROM readings WINDOW w AS (PARTITION BY turbine, sensor ORDER BY taken)
