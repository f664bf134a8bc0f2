-- The operator's word on a line that a product's pasted pages repeat: whether it is left out of the replies.
CREATE TABLE furniture (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  product TEXT NOT NULL,
  shape TEXT NOT NULL,
  dropped INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
