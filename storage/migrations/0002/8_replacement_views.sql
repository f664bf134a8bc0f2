DROP VIEW v_captures;
CREATE VIEW v_captures AS
SELECT r.run, r.item, v.label AS plan_version, coalesce(x.sent_at, r.sent_at) AS sent_at,
  coalesce(x.at, r.entered_at) AS entered_at, coalesce(x.actor, r.actor) AS operator, coalesce(x.late, r.late) AS late,
  nullif(coalesce(x.ne_cause, r.cause), '') AS cause, coalesce(x.why, r.note) AS note, coalesce(x.method, p.method) AS method,
  coalesce(x.product_plan, p.product_plan) AS product_plan, coalesce(x.model, p.model) AS model,
  coalesce(x.memory, p.memory) AS memory, coalesce(x.prompt, p.prompt) AS prompt,
  CAST(coalesce(x.response, p.response) AS TEXT) AS response
FROM records AS r
JOIN plan_versions AS v ON v.version = r.version
LEFT JOIN responses AS p ON p.run = r.run AND p.item = r.item
LEFT JOIN replacements AS x ON x.run = r.run AND x.item = r.item
  AND x.op = (SELECT max(op) FROM replacements WHERE run = r.run AND item = r.item);

CREATE VIEW v_replacements AS
SELECT x.run, x.item, x.cause, x.why, x.actor AS author, x.at, x.after_marks,
  CAST(coalesce(
    (SELECT response FROM replacements WHERE run = x.run AND item = x.item AND op < x.op ORDER BY op DESC LIMIT 1),
    (SELECT response FROM responses WHERE run = x.run AND item = x.item)) AS TEXT) AS earlier_response,
  CAST(x.response AS TEXT) AS response
FROM replacements AS x;

-- Settled cells only, so that review stays blind, and no mark on a text that has been replaced.
DROP VIEW v_marks;
CREATE VIEW v_marks AS
SELECT m.run || '/' || m.item AS cell, m.round, m.actor AS reviewer, m.mark, m.note, l.at
FROM marks AS m
JOIN ledger AS l USING (op)
WHERE (SELECT status FROM results WHERE run = m.run AND item = m.item ORDER BY op DESC LIMIT 1) <> 'pending'
  AND NOT EXISTS (SELECT 1 FROM replacements WHERE run = m.run AND item = m.item AND op > m.op);
