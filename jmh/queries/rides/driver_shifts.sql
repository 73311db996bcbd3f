-- Drivers' shifts: a new one starts after more than four hours without a request.
WITH marked AS (
  SELECT id, driver, requested, fare, duration_s,
    CASE WHEN unix_seconds(requested) - unix_seconds(lag(requested) OVER (PARTITION BY driver ORDER BY requested, id)) <= 14400
         THEN 0 ELSE 1 END AS opens_shift
  FROM trips
), numbered AS (
  SELECT *, sum(opens_shift) OVER (PARTITION BY driver ORDER BY requested, id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS shift_no
  FROM marked
)
SELECT driver, shift_no, min(requested) AS first_request, max(requested) AS last_request,
  count(*) AS requests, sum(fare) AS earned, sum(duration_s) AS busy_s
FROM numbered
GROUP BY driver, shift_no
