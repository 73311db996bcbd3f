-- Number each customer's sessions, starting a new one after six quiet hours.
SELECT id, customer, posted, amount,
  sum(starts) OVER (PARTITION BY customer ORDER BY posted, id) AS session_no
FROM (
  SELECT id, customer, posted, amount,
    CASE WHEN unix_seconds(posted) - unix_seconds(lag(posted) OVER (PARTITION BY customer ORDER BY posted, id)) <= 21600
         THEN 0 ELSE 1 END AS starts
  FROM postings
  WHERE channel IN ('card', 'online', 'atm')
)
