-- Carry forward each account's last reported balance, its age and the time since money last came in.
SELECT id, account, posted, amount,
  last_value(reported_balance) IGNORE NULLS OVER w AS known_balance,
  datediff(posted, max(IF(reported_balance IS NOT NULL, posted, NULL)) OVER w) AS balance_age,
  datediff(posted, max(IF(amount > 0, posted, NULL)) OVER w) AS days_since_credit
FROM postings
WINDOW w AS (PARTITION BY account ORDER BY posted, id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
