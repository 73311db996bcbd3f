-- Trips whose pace is over three standard deviations slower than the 25 before them from the same zone.
SELECT * FROM (
  SELECT id, driver, pickup_zone, requested, pace,
    avg(pace) OVER w AS usual_pace, stddev(pace) OVER w AS spread, count(*) OVER w AS compared
  FROM (SELECT *, duration_s / nullif(distance_km, 0) AS pace FROM trips WHERE status = 'completed')
  WINDOW w AS (PARTITION BY pickup_zone ORDER BY requested, id ROWS BETWEEN 25 PRECEDING AND 1 PRECEDING)
) WHERE compared >= 10 AND pace > usual_pace + 3 * spread
