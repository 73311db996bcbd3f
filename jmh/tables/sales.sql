-- A retailer's line items.
SELECT
  id,
  -- Four lines a basket, stored together.
  id DIV 4 AS basket,
  CAST(pmod(xxhash64(id DIV 4, ${seed}, 301), 1500) AS INT) AS store,
  -- 8% null, 24 rows a key.
  IF(pmod(xxhash64(id DIV 4, ${seed}, 302), 100) < 8, NULL,
     7000000000 + pmod(xxhash64(id DIV 4, ${seed}, 303), greatest(1, ${rows} DIV 24))) AS member,
  -- A few products sell far more than the rest.
  concat('SKU-', lpad(CAST(pow(pmod(xxhash64(id, ${seed}, 304), 1000000) / 1e6, 3) * 40000 AS INT), 6, '0')) AS sku,
  element_at(array('grocery', 'drinks', 'home and garden', 'toys', 'clothing', 'health', 'electronics', 'pets'),
     1 + CAST(pmod(xxhash64(id, ${seed}, 305), 8) AS INT)) AS department,
  concat('shopper.', conv(pmod(xxhash64(id DIV 4, ${seed}, 306), greatest(1, ${rows} DIV 40)) * 7919, 10, 36),
     '@mail.example.org') AS email,
  timestamp_seconds(1735689600 + pmod(xxhash64(id DIV 4, ${seed}, 307), 63072000)) AS sold,
  CAST(1 + pmod(xxhash64(id, ${seed}, 308), 6) AS TINYINT) AS units,
  CAST(pmod(xxhash64(id, ${seed}, 309), 20000) / 100 AS DECIMAL(9, 2)) AS net,
  -- Full precision.
  ln(1 + pmod(xxhash64(id, ${seed}, 310), 1000000007) / 1e7) AS margin,
  -- 85% null.
  IF(pmod(xxhash64(id, ${seed}, 311), 100) < 85, NULL, concat('PROMO', pmod(xxhash64(id, ${seed}, 312), 300))) AS coupon,
  pmod(xxhash64(id, ${seed}, 313), 25) = 0 AS returned
FROM range(0, ${rows}, 1, 6)
