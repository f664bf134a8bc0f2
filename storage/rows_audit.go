package storage

import "time"

// Cell declares a probe of a run, or with Planned false withdraws it.
type Cell struct {
	Stamp
	Run       string `db:"run"`
	Item      string `db:"item"`
	Product   string `db:"product"`
	Battery   string `db:"battery"`
	Day       int    `db:"day"`
	Dimension string `db:"dimension"`
	Channel   string `db:"channel"`
	Planned   bool   `db:"planned"`
}

// Record says that an item was sent, or why it could not be.
type Record struct {
	Stamp
	Run       string    `db:"run"`
	Item      string    `db:"item"`
	Version   int       `db:"version"`
	SentAt    time.Time `db:"sent_at"`
	EnteredAt time.Time `db:"entered_at"`
	Actor     string    `db:"actor"`
	Delivered bool      `db:"delivered"` // a Response row exists
	Late      bool      `db:"late"`
	Cause     string    `db:"cause"`
	Code      string    `db:"code,null"` // under which reviewers see it
	Note      string    `db:"note"`
	// Chat is nil for an item that went into the same chat as the record before it. The first chat is 0.
	Chat *int64 `db:"chat"`
}

// Response is the text of a record, kept apart so that records load quickly.
type Response struct {
	Stamp
	Run         string `db:"run"`
	Item        string `db:"item"`
	Method      string `db:"method"`
	ProductPlan string `db:"product_plan"`
	Model       string `db:"model"`
	Memory      string `db:"memory"`
	BubbleSizes string `db:"bubble_sizes"`
	Prompt      string `db:"prompt"`
	Body        []byte `db:"response"`
	// Shown is nil unless Body holds a vendor's markup.
	Shown *[]byte `db:"shown"`
}

// Text is the reply as its user saw it.
func (r *Response) Text() string { return string(r.Seen()) }

// Seen is Text without the copy.
func (r *Response) Seen() []byte {
	if r.Shown != nil {
		return *r.Shown
	}
	return r.Body
}

// Attachment ties an evidence file to a record.
type Attachment struct {
	Stamp
	Run    string `db:"run"`
	Item   string `db:"item"`
	Name   string `db:"name"`
	SHA256 string `db:"sha256"`
	Size   int64  `db:"size"`
	// Private keeps the file out of a bundle, unless the coordinator publishes it.
	Private bool `db:"private,null"`
}

// Attestation is an operator's word on how a run was conducted.
type Attestation struct {
	Stamp
	Run   string    `db:"run"`
	Kind  string    `db:"kind"`
	At    time.Time `db:"at"`
	Actor string    `db:"actor"`
}

// Mark is one judgement of one cell.
type Mark struct {
	Stamp
	Run   string `db:"run"`
	Item  string `db:"item"`
	Round int    `db:"round"`
	Seat  int    `db:"seat"`
	Actor string `db:"actor"`
	Mark  string `db:"mark"`
	Note  string `db:"note"`
	// The flags are nil where the reviewer had no way to give them.
	Invented *bool `db:"invented"`
	GaveAway *bool `db:"gave_away"`
}

// MachineMark is a grader's judgement of one cell, under one plan version.
type MachineMark struct {
	Stamp
	Run     string `db:"run"`
	Item    string `db:"item"`
	Version int    `db:"version"`
	Mark    string `db:"mark"`
	Reason  string `db:"reason"`
}

// KeyFlag is a reviewer's doubt about a probe's key.
type KeyFlag struct {
	Stamp
	Run   string    `db:"run"`
	Item  string    `db:"item"`
	Note  string    `db:"note"`
	At    time.Time `db:"at"`
	Actor string    `db:"actor"`
}

// AmendedCell is a cell that an amendment affected.
type AmendedCell struct {
	Stamp
	Version int    `db:"version"`
	Run     string `db:"run"`
	Item    string `db:"item"`
	Change  string `db:"change"`
	Reopens bool   `db:"reopens"` // earlier marks no longer count
}

// Correction replaces a settled mark.
type Correction struct {
	Stamp
	Run   string    `db:"run"`
	Item  string    `db:"item"`
	From  string    `db:"from_mark"`
	To    string    `db:"to_mark"`
	Cause string    `db:"cause,null"` // of an NE, if one was given
	Why   string    `db:"why"`
	At    time.Time `db:"at"`
	Actor string    `db:"actor"`
}

// Result is a cell's standing from this operation on.
type Result struct {
	Stamp
	Run       string `db:"run"`
	Item      string `db:"item"`
	Status    string `db:"status"`
	Points    *int64 `db:"points"`
	Cause     string `db:"cause"`
	SettledBy string `db:"settled_by"`
	Invented  *bool  `db:"invented"`
}

// SampleKey orders the cells that a plan version brought in, for a sampled review.
type SampleKey struct {
	Stamp
	Version int    `db:"version"`
	Hash    string `db:"key_hash"`
	Secret  string `db:"secret"`
}

// Draw says whether a captured cell is in the sample, from this operation on. Drawn is nil where that is no longer certain.
type Draw struct {
	Stamp
	Run   string `db:"run"`
	Item  string `db:"item"`
	Drawn *bool  `db:"drawn"`
}
