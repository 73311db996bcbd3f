-- Each driver's rating and cancellation rate over the last 20 requests.
SELECT id, driver, requested,
  avg(rating) OVER recent AS recent_rating,
  count(rating) OVER recent AS times_rated,
  avg(IF(status = 'driver_cancelled', 1, 0)) OVER recent AS cancel_rate
FROM trips
WINDOW recent AS (PARTITION BY driver ORDER BY requested, id ROWS BETWEEN 19 PRECEDING AND CURRENT ROW)
