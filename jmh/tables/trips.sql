-- Ninety days of a ride-hailing company's trip requests, in no particular order.
SELECT
  id,
  -- Most bookings have one row. A booking that was dispatched again has more, minutes apart.
  md5(CAST(booking_no AS STRING)) AS booking,
  -- About 12 rows a key, and a few hundred for the keenest riders.
  4000000000 + rider_no AS rider,
  -- About 500 rows a key. A driver works in one city.
  concat('DRV-', lpad(CAST(area + 500 * pmod(xxhash64(id, ${seed}, 504), greatest(1, ${rows} DIV 250000)) AS STRING), 7, '0')) AS driver,
  -- 60 cities, the largest with 13% of the rows.
  CAST(1 + (area * area) DIV 4200 AS SMALLINT) AS city,
  -- 4,000 pickup zones, each in one city.
  CAST(area * 8 + pmod(xxhash64(booking_no, ${seed}, 505), 8) AS INT) AS pickup_zone,
  element_at(array('standard', 'standard', 'standard', 'standard', 'standard', 'shared', 'shared', 'comfort', 'van', 'executive'),
     1 + CAST(pmod(xxhash64(booking_no, ${seed}, 506), 10) AS INT)) AS tier,
  timestamp_seconds(1772323200 + pmod(xxhash64(booking_no, ${seed}, 507), 7775400) + pmod(xxhash64(id, ${seed}, 508), 600)) AS requested,
  CASE WHEN outcome < 88 THEN 'completed' WHEN outcome < 95 THEN 'rider_cancelled'
       WHEN outcome < 99 THEN 'driver_cancelled' ELSE 'no_show' END AS status,
  -- 12% null: the trips that were not completed.
  IF(outcome < 88, metres / 1e3, NULL) AS distance_km,
  IF(outcome < 88, CAST(120 + metres DIV 12 + pmod(xxhash64(id, ${seed}, 511), 600) AS INT), NULL) AS duration_s,
  -- Zero unless completed.
  CAST(IF(outcome < 88, 250 + metres DIV 8 + pmod(xxhash64(id, ${seed}, 512), 700), 0) / 100 AS DECIMAL(10, 2)) AS fare,
  -- 47% null, and mostly five stars.
  IF(outcome < 88 AND pmod(xxhash64(id, ${seed}, 513), 10) < 6,
     CAST(5 - floor(pow(pmod(xxhash64(id, ${seed}, 514), 1000) / 1e3, 5) * 5) AS TINYINT), NULL) AS rating
FROM (
  SELECT *, pmod(xxhash64(rider_no, ${seed}, 503), 500) AS area
  FROM (
    SELECT *, CAST(pow(pmod(xxhash64(booking_no, ${seed}, 502), 1000000000) / 1e9, 1.3) * greatest(1, ${rows} DIV 12) AS BIGINT) AS rider_no
    FROM (
      SELECT
        id,
        pmod(xxhash64(id, ${seed}, 501), greatest(1, CAST(${rows} AS BIGINT) * 4)) AS booking_no,
        pmod(xxhash64(id, ${seed}, 509), 100) AS outcome,
        500 + CAST(pow(pmod(xxhash64(id, ${seed}, 510), 1000000) / 1e6, 3) * 35000 AS BIGINT) AS metres
      FROM range(0, ${rows}, 1, 8)
    )
  )
)
