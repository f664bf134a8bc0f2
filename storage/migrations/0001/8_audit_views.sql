CREATE VIEW v_ledger AS
SELECT seq, at, actor, kind, subject, hash FROM ledger;

CREATE VIEW v_cells AS
SELECT c.run || '/' || c.item AS cell, c.product, c.battery, c.item AS probe, c.day, c.dimension, c.channel,
  coalesce(r.status, 'pending') AS status, r.points,
  nullif(r.cause, '') AS cause, nullif(r.settled_by, '') AS settled_by
FROM (SELECT *, max(op) FROM cells GROUP BY run, item) AS c
LEFT JOIN results AS r ON r.run = c.run AND r.item = c.item
  AND r.op = (SELECT max(op) FROM results WHERE run = c.run AND item = c.item)
WHERE c.planned;

CREATE VIEW v_scores AS
SELECT product, count(*) AS planned, sum(status = 'valid') AS valid, sum(status = 'not_available') AS na,
  sum(status = 'no_evidence') AS ne, sum(status = 'pending') AS pending, coalesce(sum(points), 0) AS points,
  2 * sum(status = 'valid') AS max_points, 100.0 * sum(points) / (2 * sum(status = 'valid')) AS percent
FROM v_cells GROUP BY product;

CREATE VIEW v_captures AS
SELECT r.run, r.item, v.label AS plan_version, r.sent_at, r.entered_at, r.actor AS operator, r.late,
  nullif(r.cause, '') AS cause, r.note, p.method, p.product_plan, p.model, p.memory, p.prompt,
  CAST(p.response AS TEXT) AS response
FROM records AS r
JOIN plan_versions AS v USING (version)
LEFT JOIN responses AS p ON p.run = r.run AND p.item = r.item;

-- Settled cells only: a reviewer must not learn the other's mark from a view.
CREATE VIEW v_marks AS
SELECT m.run || '/' || m.item AS cell, m.round, m.actor AS reviewer, m.mark, m.note, l.at
FROM marks AS m
JOIN ledger AS l USING (op)
WHERE (SELECT status FROM results WHERE run = m.run AND item = m.item ORDER BY op DESC LIMIT 1) <> 'pending';

CREATE VIEW v_deviations AS
SELECT run, item, kind, note, at, actor AS logged_by FROM deviations;

CREATE VIEW v_amendments AS
SELECT v.label AS version, v.at, v.actor AS author, v.why, v.post_hoc, a.run || '/' || a.item AS cell, a.change
FROM plan_versions AS v LEFT JOIN amended_cells AS a USING (version)
WHERE v.version > 0;

CREATE VIEW v_corrections AS
SELECT run || '/' || item AS cell, from_mark, to_mark, actor AS author, at, why FROM corrections;
