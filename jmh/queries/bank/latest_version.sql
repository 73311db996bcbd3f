-- Deduplication: keep the latest posting of each reference.
SELECT id, reference, account, posted, channel, merchant, amount, reversed FROM (
  SELECT *, row_number() OVER (PARTITION BY reference ORDER BY posted DESC, id DESC) AS rn FROM postings
) WHERE rn = 1
