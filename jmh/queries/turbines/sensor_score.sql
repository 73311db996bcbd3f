-- A z-score within twelve large keys.
SELECT id, sensor, (power - avg(power) OVER w) / stddev(power) OVER w AS score
FROM readings WINDOW w AS (PARTITION BY sensor)
