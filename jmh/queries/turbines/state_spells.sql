-- The number of spells of each state, as an aggregate.
SELECT state, count(*) AS spells FROM (
  SELECT state, lag(state) OVER (PARTITION BY turbine ORDER BY taken) AS before FROM readings
) WHERE state IS DISTINCT FROM before GROUP BY state
