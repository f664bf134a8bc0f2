package storage

import "time"

// Manifest says what evidence there was for a target at one tier. A later row
// for the same target, tier and system replaces an earlier one.
type Manifest struct {
	Stamp
	Target     string    `db:"target"`
	System     string    `db:"system"`
	Tier       string    `db:"tier"`
	Start      time.Time `db:"start_time"`
	End        time.Time `db:"end_time"`
	Modalities string    `db:"modalities"`
	Coverage   string    `db:"coverage"`
	Missing    string    `db:"missing_periods"`
	Consent    bool      `db:"consent"`
	Synthetic  bool      `db:"synthetic"`
}
