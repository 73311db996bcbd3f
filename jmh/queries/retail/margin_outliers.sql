-- Lines far below their product's best and above its worst.
SELECT id, sku, margin FROM (
  SELECT id, sku, margin, max(margin) OVER (PARTITION BY sku) AS best, min(margin) OVER (PARTITION BY sku) AS worst FROM sales
) WHERE margin < best / 2 AND margin > worst
