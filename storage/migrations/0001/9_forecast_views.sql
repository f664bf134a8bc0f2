-- These views hold pseudonyms and public ids only, and leave out imports under way.

CREATE VIEW v_tasks AS
SELECT t.public_id AS task_id, t.target AS participant_id, t.task_type, t.forecast_time, t.resolution_time,
  nullif(t.task_case, '') AS "case",
  CASE WHEN o.task IS NULL THEN 'unresolved' WHEN o.answer IS NULL THEN 'unobserved' ELSE 'resolved' END AS status,
  o.answer AS observed_answer, o.resolver, b.r1, b.r2, b.admitted AS r2_admitted
FROM tasks AS t
LEFT JOIN outcomes AS o ON o.task = t.task AND o.op NOT IN (SELECT op FROM staging)
LEFT JOIN baselines AS b ON b.task = t.task AND b.op NOT IN (SELECT op FROM staging)
WHERE t.op NOT IN (SELECT op FROM staging);

CREATE VIEW v_forecasts AS
SELECT f.record ->> 'task_id' AS task_id, f.system AS system_id, f.target AS participant_id,
  f.record -> 'probabilities' AS probabilities, f.record ->> 'evidence_tier' AS evidence_tier,
  f.retrospective, l.at AS sealed_at, f.seal
FROM forecasts AS f JOIN ledger AS l USING (op);
