-- What each request to a system's driver took. Tokens are 0 where the server counted none.
CREATE TABLE request_costs (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  prompt_tokens INTEGER NOT NULL,
  completion_tokens INTEGER NOT NULL,
  milliseconds INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
