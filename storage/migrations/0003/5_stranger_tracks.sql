-- Each task's O and E for one stranger arm, as JSON arrays. They rest on history and exact times, which a bundle lacks.
-- A later row for the same task and system replaces an earlier one.
CREATE TABLE stranger_tracks (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  observed TEXT NOT NULL,
  expected TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
