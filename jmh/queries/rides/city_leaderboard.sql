-- The 20 drivers who earned most in each city on each day.
SELECT * FROM (
  SELECT city, trip_date, driver, earned, completed,
    dense_rank() OVER (PARTITION BY city, trip_date ORDER BY earned DESC) AS place
  FROM (
    SELECT city, to_date(requested) AS trip_date, driver, sum(fare) AS earned, count(*) AS completed
    FROM trips
    WHERE status = 'completed'
    GROUP BY city, to_date(requested), driver
  )
) WHERE place <= 20
