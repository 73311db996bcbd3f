-- A card presented in two different countries within four hours.
SELECT * FROM (
  SELECT id, account, posted, country, merchant, amount,
    lag(country) OVER w AS previous_country,
    lag(merchant) OVER w AS previous_merchant,
    unix_seconds(posted) - unix_seconds(lag(posted) OVER w) AS seconds_apart
  FROM postings
  WHERE channel IN ('card', 'atm')
  WINDOW w AS (PARTITION BY account ORDER BY posted, id)
) WHERE country <> previous_country AND seconds_apart < 14400
