-- Each turbine's strongest reading of each day.
SELECT * FROM (
  SELECT id, turbine, taken, power, row_number() OVER (PARTITION BY turbine, to_date(taken) ORDER BY power DESC, id) AS nth FROM readings
) WHERE nth = 1
