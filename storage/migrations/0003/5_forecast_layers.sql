-- Each item of evidence that a system's memory layer was told, written before it is sent. A later row with refused takes one back.
CREATE TABLE layer_feeds (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  system TEXT NOT NULL,
  user TEXT NOT NULL,
  evidence_id TEXT NOT NULL,
  mixed INTEGER NOT NULL,
  refused INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX layer_feeds_by_target ON layer_feeds (target);

-- Which memories a task's search gave, as hashes, for the arms that withhold the most often retrieved.
CREATE TABLE layer_hits (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  time TEXT NOT NULL,
  memories TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX layer_hits_by_target ON layer_hits (target);
