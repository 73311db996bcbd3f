-- Statement lines: each account's running balance and its lowest point so far in the month.
SELECT id, account, posted, amount, balance,
  min(balance) OVER (PARTITION BY account, date_trunc('MONTH', posted) ORDER BY posted, id
                     ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS month_low
FROM (
  SELECT id, account, posted, amount,
    sum(amount) OVER (PARTITION BY account ORDER BY posted, id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS balance
  FROM postings
  WHERE NOT reversed
)
