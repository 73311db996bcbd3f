-- Gaps of three weeks or more in an account's activity, and the posting that ended each.
SELECT id, account, posted, resumed, datediff(resumed, posted) AS idle_days, resumed_amount FROM (
  SELECT id, account, posted, lead(posted) OVER w AS resumed, lead(amount) OVER w AS resumed_amount
  FROM postings
  WINDOW w AS (PARTITION BY account ORDER BY posted, id)
) WHERE datediff(resumed, posted) >= 21
