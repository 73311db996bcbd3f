-- Fraud checks: each rider's requests and spend in the last 24 hours and the last 7 days.
SELECT id, rider, requested,
  count(*) OVER last_day AS requests_24h,
  sum(fare) OVER last_day AS spend_24h,
  count(*) OVER last_week AS requests_7d,
  sum(fare) OVER last_week AS spend_7d,
  max(fare) OVER last_week AS top_fare_7d
FROM trips
WINDOW last_day AS (PARTITION BY rider ORDER BY unix_seconds(requested) RANGE BETWEEN 86400 PRECEDING AND CURRENT ROW),
  last_week AS (PARTITION BY rider ORDER BY unix_seconds(requested) RANGE BETWEEN 604800 PRECEDING AND CURRENT ROW)
