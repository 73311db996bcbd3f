-- The twenty largest credits of each branch and month, for compliance review.
SELECT * FROM (
  SELECT id, branch, trunc(posted, 'MM') AS period, customer, reference, amount,
    dense_rank() OVER (PARTITION BY branch, trunc(posted, 'MM') ORDER BY amount DESC) AS place
  FROM postings
  WHERE amount > 0 AND NOT reversed
) WHERE place <= 20
