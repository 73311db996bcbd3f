-- Where each fare stands among those of its city and tier.
SELECT id, city, tier, fare,
  percent_rank() OVER (PARTITION BY city, tier ORDER BY fare) AS fare_rank,
  ntile(10) OVER (PARTITION BY city, tier ORDER BY fare, id) AS decile
FROM trips
WHERE status = 'completed'
