-- Set where the actor gave a name of their own. Any other actor may be a login name, which no bundle has.
ALTER TABLE ledger ADD COLUMN named INTEGER CHECK (named = 1);
