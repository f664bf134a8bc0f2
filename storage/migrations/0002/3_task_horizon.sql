-- The horizon that a task was given at issue. Where it is NULL, the horizon is the exact time from forecast to resolution.
ALTER TABLE tasks ADD COLUMN horizon TEXT;
