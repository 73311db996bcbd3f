-- Missing ratings filled with the driver's average, or failing that the city's.
SELECT id, driver, city, requested, rating IS NULL AS imputed,
  coalesce(rating, avg(rating) OVER (PARTITION BY driver), avg(rating) OVER (PARTITION BY city)) AS filled_rating
FROM trips
WHERE status = 'completed'
