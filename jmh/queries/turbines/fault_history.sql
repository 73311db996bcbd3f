-- The readings that were not normal, numbered.
SELECT id, turbine, state, taken, row_number() OVER (PARTITION BY turbine ORDER BY taken) AS nth,
  lead(taken) OVER (PARTITION BY turbine ORDER BY taken) AS next_at
FROM readings WHERE state <> 'ok'
