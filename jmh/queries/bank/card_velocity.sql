-- Fraud model inputs: an account's card use in the last day, week and 30 days.
SELECT id, account, posted, spend,
  count(*) OVER d1 AS payments_1d,
  sum(spend) OVER d1 AS spend_1d,
  count(*) OVER d7 AS payments_7d,
  sum(spend) OVER d7 AS spend_7d,
  sum(IF(country <> 'GB', 1, 0)) OVER d7 AS abroad_7d,
  avg(spend) OVER d30 AS mean_30d,
  max(spend) OVER d30 AS largest_30d
FROM (
  SELECT id, account, posted, country, unix_seconds(posted) AS epoch, -amount AS spend
  FROM postings
  WHERE channel IN ('card', 'online')
)
WINDOW d1 AS (PARTITION BY account ORDER BY epoch RANGE BETWEEN 86400 PRECEDING AND CURRENT ROW),
  d7 AS (PARTITION BY account ORDER BY epoch RANGE BETWEEN 604800 PRECEDING AND CURRENT ROW),
  d30 AS (PARTITION BY account ORDER BY epoch RANGE BETWEEN 2592000 PRECEDING AND CURRENT ROW)
