-- How long the driver waited after each completed trip, and where the next pickup was.
SELECT id, driver, requested, pickup_zone,
  greatest(0, unix_seconds(lead(requested, 1, requested) OVER w) - unix_seconds(requested) - duration_s) AS idle_s,
  lead(pickup_zone) OVER w AS next_zone
FROM trips
WHERE status = 'completed'
WINDOW w AS (PARTITION BY driver ORDER BY requested, id)
