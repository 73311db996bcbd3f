-- Deduplication: only the latest row of each booking.
SELECT id, booking, rider, driver, city, pickup_zone, tier, requested, status, distance_km, duration_s, fare, rating
FROM (
  SELECT *, row_number() OVER (PARTITION BY booking ORDER BY requested DESC, id DESC) AS rn FROM trips
) WHERE rn = 1
