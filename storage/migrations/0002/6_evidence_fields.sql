-- What a memory store says about an item. Each is NULL where it was not given.
ALTER TABLE evidence_items ADD COLUMN confidence TEXT;
ALTER TABLE evidence_items ADD COLUMN speaker TEXT;
ALTER TABLE evidence_items ADD COLUMN valid_until TEXT;
ALTER TABLE evidence_items ADD COLUMN supersedes TEXT;
