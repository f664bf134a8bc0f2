-- What a bundle has in place of a participant's exact times. Rows of formats 1 and 2 have none of these.
ALTER TABLE tasks ADD COLUMN resolution_day TEXT;
-- Set for a replayed task only.
ALTER TABLE tasks ADD COLUMN forecast_day TEXT;
ALTER TABLE tasks ADD COLUMN public_horizon TEXT;

ALTER TABLE manifests ADD COLUMN start_day TEXT;
ALTER TABLE manifests ADD COLUMN end_day TEXT;
ALTER TABLE manifests ADD COLUMN missing_days TEXT;

-- The exact cutoff of a replayed task's forecast, where that is not the task's forecast time.
ALTER TABLE forecast_notes ADD COLUMN evidence_cutoff TEXT;
