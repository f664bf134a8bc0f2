-- The last row for an item stands in for its rows in records and responses.
CREATE TABLE replacements (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  cause TEXT NOT NULL,
  why TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  after_marks INTEGER NOT NULL,
  version INTEGER NOT NULL,
  sent_at TEXT NOT NULL,
  late INTEGER NOT NULL,
  ne_cause TEXT NOT NULL,
  code TEXT UNIQUE,
  method TEXT NOT NULL,
  product_plan TEXT NOT NULL,
  model TEXT NOT NULL,
  memory TEXT NOT NULL,
  bubble_sizes TEXT NOT NULL,
  prompt TEXT NOT NULL,
  response BLOB NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX replacements_by_item ON replacements (run, item, op);
