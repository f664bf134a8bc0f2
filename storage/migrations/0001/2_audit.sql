-- The planned cells. An amendment appends a row; the last one for a cell stands.
CREATE TABLE cells (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  product TEXT NOT NULL,
  battery TEXT NOT NULL,
  day INTEGER NOT NULL,
  dimension TEXT NOT NULL,
  channel TEXT NOT NULL,
  planned INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- One row for each fact or probe that was sent, or that failed.
CREATE TABLE records (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  version INTEGER NOT NULL,
  sent_at TEXT NOT NULL,
  entered_at TEXT NOT NULL,
  actor TEXT NOT NULL,
  delivered INTEGER NOT NULL,
  late INTEGER NOT NULL,
  cause TEXT NOT NULL,
  code TEXT UNIQUE,
  note TEXT NOT NULL,
  PRIMARY KEY (op, n),
  UNIQUE (run, item)
) STRICT;

CREATE TABLE responses (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  method TEXT NOT NULL,
  product_plan TEXT NOT NULL,
  model TEXT NOT NULL,
  memory TEXT NOT NULL,
  bubble_sizes TEXT NOT NULL,
  prompt TEXT NOT NULL,
  response BLOB NOT NULL,
  PRIMARY KEY (op, n),
  UNIQUE (run, item)
) STRICT;

CREATE TABLE attachments (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  name TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE attestations (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  kind TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- Seats 0 and 1 are the reviewers, 2 the adjudicator. A later row for the same
-- round and seat is a revision.
CREATE TABLE marks (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  round INTEGER NOT NULL,
  seat INTEGER NOT NULL,
  actor TEXT NOT NULL,
  mark TEXT NOT NULL CHECK (mark IN ('0', '1', '2', 'NA', 'NE')),
  note TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX marks_by_run ON marks (run);

CREATE TABLE key_flags (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  note TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE amended_cells (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  version INTEGER NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  change TEXT NOT NULL,
  reopens INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE corrections (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  from_mark TEXT NOT NULL,
  to_mark TEXT NOT NULL,
  why TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- A row each time a cell's standing changes; a cell with none is pending.
CREATE TABLE results (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('valid', 'not_available', 'no_evidence', 'pending')),
  points INTEGER CHECK ((points IS NOT NULL) = (status = 'valid')),
  cause TEXT NOT NULL,
  settled_by TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX results_by_cell ON results (run, item, op);
