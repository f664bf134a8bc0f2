-- May be published, so it holds no free text. system is empty for every system.
-- modalities and missing_periods are JSON arrays, and coverage a JSON number.
CREATE TABLE manifests (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  system TEXT NOT NULL,
  tier TEXT NOT NULL,
  start_time TEXT NOT NULL,
  end_time TEXT NOT NULL,
  modalities TEXT NOT NULL,
  coverage TEXT NOT NULL,
  missing_periods TEXT NOT NULL,
  consent INTEGER NOT NULL,
  synthetic INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX manifests_by_target ON manifests (target);
