-- How far a memory layer took part in a sealed forecast. It is public, so that a bundle shows whether the layer was tested.
CREATE TABLE layer_uses (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  part TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX layer_uses_by_target ON layer_uses (target);

-- A user that a withdrawal left in a memory layer, for someone to delete. Its name is a hash of random ids.
CREATE TABLE layer_leftovers (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  system TEXT NOT NULL,
  user TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
