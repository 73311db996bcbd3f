-- Each scored posting's risk percentile and decile within its channel and day.
SELECT id, channel, to_date(posted) AS booked, risk,
  percent_rank() OVER (PARTITION BY channel, to_date(posted) ORDER BY risk) AS risk_percentile,
  ntile(10) OVER (PARTITION BY channel, to_date(posted) ORDER BY risk, id) AS risk_decile
FROM postings
WHERE risk IS NOT NULL
