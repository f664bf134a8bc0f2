-- Set on a draft that came from another study or a bundle, whose programs and addresses the lock then lists.
ALTER TABLE plan_drafts ADD COLUMN inherited INTEGER CHECK (inherited = 1);
