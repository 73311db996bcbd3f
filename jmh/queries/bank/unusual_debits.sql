-- Debits more than three standard deviations above the account's previous twenty.
SELECT id, account, posted, spend, usual, spread FROM (
  SELECT id, account, posted, -amount AS spend,
    avg(-amount) OVER w AS usual, stddev(-amount) OVER w AS spread, count(*) OVER w AS seen
  FROM postings
  WHERE amount < 0
  WINDOW w AS (PARTITION BY account ORDER BY posted, id ROWS BETWEEN 20 PRECEDING AND 1 PRECEDING)
) WHERE seen >= 10 AND spend > usual + 3 * spread
