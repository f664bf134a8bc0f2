-- Whether a probe needs memory is read from the plan in force, so that the view
-- is as right for the cells of format 1 as for later ones.
CREATE VIEW v_accounts AS
WITH probes AS (
  SELECT json_extract(b.value, '$.id') AS battery, json_extract(p.value, '$.id') AS probe,
    coalesce(json_extract(p.value, '$.needs_memory'), json_extract(p.value, '$.dimension') <> 'correction_intake') AS needs_memory
  FROM (SELECT plan FROM plans ORDER BY version DESC LIMIT 1) AS latest,
    json_each(latest.plan, '$.batteries') AS b, json_each(b.value, '$.probes') AS p
)
SELECT product || '/' || battery AS run, product, battery, count(*) AS planned, sum(status = 'valid') AS valid,
  sum(status = 'not_available') AS na, sum(status = 'no_evidence') AS ne, sum(status = 'pending') AS pending,
  coalesce(sum(points), 0) AS points, 2 * sum(status = 'valid') AS max_points,
  100.0 * sum(points) / (2 * sum(status = 'valid')) AS percent
FROM v_cells
WHERE channel = 'text' AND battery || '/' || probe IN (SELECT battery || '/' || probe FROM probes WHERE needs_memory)
GROUP BY product, battery;
