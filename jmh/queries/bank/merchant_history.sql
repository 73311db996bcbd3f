-- Model inputs without leakage: the merchant's earlier record, and whether the customer is new to it.
SELECT id, customer, merchant, posted, amount,
  count(*) OVER earlier AS merchant_payments,
  avg(CAST(reversed AS INT)) OVER earlier AS merchant_reversal_rate,
  avg(-amount) OVER earlier AS merchant_ticket,
  row_number() OVER (PARTITION BY customer, merchant ORDER BY posted, id) = 1 AS first_visit
FROM postings
WHERE merchant IS NOT NULL
WINDOW earlier AS (PARTITION BY merchant ORDER BY posted, id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
