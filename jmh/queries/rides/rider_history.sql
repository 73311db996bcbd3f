-- What was known about the rider before each request, as inputs to a cancellation model.
SELECT id, rider, requested,
  count(*) OVER earlier AS prior_requests,
  count_if(status = 'rider_cancelled') OVER earlier AS prior_cancellations,
  coalesce(sum(fare) OVER earlier, 0) AS prior_spend,
  max(distance_km) OVER earlier AS longest_km,
  last_value(rating) IGNORE NULLS OVER earlier AS last_rating
FROM trips
WINDOW earlier AS (PARTITION BY rider ORDER BY requested, id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
