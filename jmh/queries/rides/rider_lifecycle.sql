-- Each completed trip labelled new, active or won back, with the rider's cohort and first tier.
SELECT id, rider, requested, trip_no, first_tier, date_trunc('WEEK', first_trip) AS cohort,
  datediff(requested, first_trip) AS tenure_days,
  CASE WHEN trip_no = 1 THEN 'new' WHEN datediff(requested, previous_trip) > 28 THEN 'won_back' ELSE 'active' END AS stage
FROM (
  SELECT id, rider, requested,
    row_number() OVER w AS trip_no,
    lag(requested) OVER w AS previous_trip,
    first_value(tier) OVER w AS first_tier,
    min(requested) OVER (PARTITION BY rider) AS first_trip
  FROM trips
  WHERE status = 'completed'
  WINDOW w AS (PARTITION BY rider ORDER BY requested, id)
)
