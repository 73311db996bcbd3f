-- Each driver's earnings so far in the week, and the trip that unlocks the 30-trip bonus.
SELECT id, driver, requested, fare,
  sum(fare) OVER w AS week_to_date,
  row_number() OVER w = 30 AS unlocks_bonus
FROM trips
WHERE status = 'completed'
WINDOW w AS (PARTITION BY driver, date_trunc('WEEK', requested) ORDER BY requested, id)
