-- What a chat export said of each response that was taken from it.
CREATE TABLE imports (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  format TEXT NOT NULL,
  retry TEXT NOT NULL CHECK (retry IN ('seen', 'none_seen', 'not_shown_by_format')),
  raw_time TEXT NOT NULL,
  zone TEXT NOT NULL,
  model TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
