-- Running decimal figures.
SELECT id, turbine, taken, sum(tariff) OVER w AS earned, avg(tariff) OVER w AS usual
FROM readings WINDOW w AS (PARTITION BY turbine ORDER BY taken)
