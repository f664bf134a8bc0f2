-- A driver writes its intent before it sends. Unless a row with not_before
-- follows, which proves that the message did not arrive, it is never sent again.
CREATE TABLE sends (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  at TEXT NOT NULL,
  not_before TEXT,
  note TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX sends_by_item ON sends (run, item);
