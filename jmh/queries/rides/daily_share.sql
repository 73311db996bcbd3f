-- Each trip's share of the day's revenue in its zone and in its city, for allocating costs.
SELECT id, city, pickup_zone, trip_date, fare,
  fare / nullif(sum(fare) OVER (PARTITION BY pickup_zone, trip_date), 0) AS zone_share,
  fare / nullif(sum(fare) OVER (PARTITION BY city, trip_date), 0) AS city_share
FROM (SELECT *, to_date(requested) AS trip_date FROM trips)
