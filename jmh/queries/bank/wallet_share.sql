-- The share of a customer's monthly outgoings taken by each debit and by its channel.
SELECT id, customer, period, channel, spend,
  spend / nullif(sum(spend) OVER (PARTITION BY customer, period), 0) AS posting_share,
  sum(spend) OVER (PARTITION BY customer, period, channel)
    / nullif(sum(spend) OVER (PARTITION BY customer, period), 0) AS channel_share
FROM (
  SELECT id, customer, trunc(posted, 'MM') AS period, channel, -amount AS spend
  FROM postings
  WHERE amount < 0 AND NOT reversed
)
