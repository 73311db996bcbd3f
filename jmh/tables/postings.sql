-- A retail bank's account postings over one year, roughly in the order of booking.
SELECT
  id,
  -- About 2% of rows repeat the reference of the row before.
  concat('TX', lpad(hex(xxhash64(id - IF(pmod(xxhash64(id, ${seed}, 602), 50) = 0, 1, 0), ${seed}, 603)), 16, '0')) AS reference,
  -- About 120 rows a key; a few business accounts have thousands.
  4000000000 + account_no AS account,
  -- Two accounts a customer.
  concat('C', lpad(CAST(account_no DIV 2 AS STRING), 9, '0')) AS customer,
  -- The customer's home branch.
  CAST(pmod(xxhash64(account_no DIV 2, ${seed}, 604), 450) AS INT) AS branch,
  -- Up to two days out of order.
  timestamp_seconds(1735689600 + id * 31363200 DIV ${rows} + pmod(xxhash64(id, ${seed}, 605), 172800)) AS posted,
  CASE WHEN kind < 45 THEN 'card' WHEN kind < 62 THEN 'online' WHEN kind < 73 THEN 'direct debit'
       WHEN kind < 79 THEN 'atm' WHEN kind < 85 THEN 'transfer out' WHEN kind < 98 THEN 'transfer in'
       ELSE 'counter' END AS channel,
  -- 38% null. A few merchants are paid far more often than the rest.
  IF(kind >= 62, NULL,
     concat('MERCHANT ', upper(conv(100000 + CAST(pow(pmod(xxhash64(id, ${seed}, 607), 1000000) / 1e6, 3) * 60000 AS BIGINT) * 7919, 10, 36)))) AS merchant,
  -- Nine in ten are domestic.
  IF(pmod(xxhash64(id, ${seed}, 608), 10) > 0, 'GB',
     element_at(array('IE', 'FR', 'ES', 'DE', 'US', 'IT', 'NL', 'PT'), 1 + CAST(pmod(xxhash64(id, ${seed}, 609), 8) AS INT))) AS country,
  -- 85% are debits, which are negative. Mostly small, never zero.
  CAST(IF(kind < 85, -1, 6) * (100 + CAST(pow(pmod(xxhash64(id, ${seed}, 610), 1000000) / 1e6, 5) * 90000 AS BIGINT)
     + pmod(xxhash64(id, ${seed}, 611), 2000)) / 100 AS DECIMAL(15, 2)) AS amount,
  -- The balance that the ledger reported with the posting. 80% null.
  IF(pmod(xxhash64(id, ${seed}, 612), 5) > 0, NULL,
     CAST((pmod(xxhash64(id, ${seed}, 613), 2000000) - 150000) / 100 AS DECIMAL(18, 2))) AS reported_balance,
  -- Between 0 and 1, mostly low. 12% null.
  IF(pmod(xxhash64(id, ${seed}, 614), 100) < 12, NULL, pow(pmod(xxhash64(id, ${seed}, 615), 1000000007) / 1000000007e0, 4)) AS risk,
  pmod(xxhash64(id, ${seed}, 616), 30) = 0 AS reversed
FROM (
  SELECT
    id,
    CAST(pow(pmod(xxhash64(id, ${seed}, 601), 1000000000) / 1e9, 1.5) * greatest(1, ${rows} DIV 120) AS BIGINT) AS account_no,
    pmod(xxhash64(id, ${seed}, 606), 100) AS kind
  FROM range(0, ${rows}, 1, 8)
)
