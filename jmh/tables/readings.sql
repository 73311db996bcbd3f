-- Telemetry of a fleet of turbines, stored in the order of time.
SELECT
  id,
  timestamp_millis(1767225600000 + id * 700 + pmod(xxhash64(id, ${seed}, 401), 700)) AS taken,
  -- About 2,000 rows a key.
  concat('wtg-', lower(hex(pmod(xxhash64(id, ${seed}, 402), greatest(1, ${rows} DIV 2000)) * 40503))) AS turbine,
  CAST(pmod(xxhash64(id, ${seed}, 403), 12) AS SMALLINT) AS sensor,
  -- About 15 rows a key.
  xxhash64(pmod(xxhash64(id, ${seed}, 404), greatest(1, ${rows} DIV 15))) AS upload,
  -- Nine in ten are 'ok'.
  IF(pmod(xxhash64(id, ${seed}, 405), 10) > 0, 'ok',
     element_at(array('icing', 'curtailed', 'fault'), 1 + CAST(pmod(xxhash64(id, ${seed}, 406), 3) AS INT))) AS state,
  -- 5% null.
  IF(pmod(xxhash64(id, ${seed}, 407), 20) = 0, NULL, sqrt(pmod(xxhash64(id, ${seed}, 408), 900000) / 1e3)) AS wind,
  CAST(pmod(xxhash64(id, ${seed}, 409), 42000) / 10 AS FLOAT) AS power,
  pmod(xxhash64(id, ${seed}, 410), 5000000) AS energy,
  CAST(pmod(xxhash64(id, ${seed}, 411), 3000000) / 10000 AS DECIMAL(14, 4)) AS tariff
FROM range(0, ${rows}, 1, 10)
