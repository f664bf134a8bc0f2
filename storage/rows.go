package storage

import "time"

// Row is a record of one of the study's tables. Its db tags name the columns.
type Row interface{ stamp() *Stamp }

// Stamp places a row in the ledger. Adding a row fills it in.
type Stamp struct {
	Op int64 // the operation that wrote it; later operations have greater numbers
	N  int64 // its position in that operation
}

func (s *Stamp) stamp() *Stamp { return s }

var tables = []*table{
	define[Identity]("study"),
	define[nameKey]("name_keys"),
	define[Erasure]("erasures"),
	define[ClockAdvance]("clock_advances"),
	define[PlanDraft]("plan_drafts"),
	define[Plan]("plans"),
	define[PlanVersion]("plan_versions"),
	define[PlanWarning]("plan_warnings"),
	define[Deviation]("deviations"),
	define[WithdrawnFlag]("withdrawn_flags"),
	define[evidencePart]("evidence_parts"),
	define[Edition]("editions"),
	define[TimestampRequest]("timestamp_requests"),
	define[Timestamp]("timestamps"),

	define[Cell]("cells"),
	define[Record]("records"),
	define[Response]("responses"),
	define[Replacement]("replacements"),
	define[Attachment]("attachments"),
	define[Attestation]("attestations"),
	define[Mark]("marks"),
	define[MachineMark]("machine_marks"),
	define[SampleKey]("sample_keys"),
	define[Draw]("draws"),
	define[KeyFlag]("key_flags"),
	define[AmendedCell]("amended_cells"),
	define[Correction]("corrections"),
	define[Result]("results"),
	define[Import]("imports"),
	define[Send]("sends"),
	define[Chat]("chats"),
	define[Furniture]("furniture"),
	define[LayerCall]("layer_calls"),

	personal(define[Target]("targets")),
	personal(define[PastOutcome]("history")),
	personal(define[Task]("tasks")),
	personal(define[TaskDetail]("task_details")),
	personal(define[Forecast]("forecasts")),
	personal(define[ForecastNote]("forecast_notes")),
	personal(define[KeptBytes]("kept_bytes")),
	personal(define[ForecastInput]("forecast_inputs")),
	personal(define[Event]("events")),
	personal(define[Gap]("gaps")),
	personal(define[EvidenceItem]("evidence_items")),
	personal(define[Miss]("misses")),
	personal(define[RequestCost]("request_costs")),
	personal(define[LayerFeed]("layer_feeds")),
	personal(define[LayerHits]("layer_hits")),
	personal(define[LayerUse]("layer_uses")),
	personal(define[Doubt]("doubts")),
	personal(define[Outcome]("outcomes")),
	personal(define[OutcomeCorrection]("outcome_corrections")),
	personal(define[Baseline]("baselines")),
	personal(define[StrangerTrack]("stranger_tracks")),
	personal(define[Manifest]("manifests")),
	define[Withdrawal]("withdrawals"),
	define[LayerLeftover]("layer_leftovers"),
}

// Identity is what a study is from its creation on.
type Identity struct {
	Stamp
	ID        string `db:"id"`
	Rehearsal bool   `db:"rehearsal"`
	Simulated bool   `db:"simulated"`
}

type nameKey struct {
	Stamp
	Key []byte `db:"key"`
}

// Erasure keeps the hash of an erased row, so that its entry still verifies.
type Erasure struct {
	Stamp
	Table    string `db:"erased_table"`
	ErasedOp int64  `db:"erased_op"`
	ErasedN  int64  `db:"erased_n"`
	Hash     []byte `db:"erased_hash"`
}

// ClockAdvance moves a rehearsal's clock.
type ClockAdvance struct {
	Stamp
	Seconds int64 `db:"seconds"`
	// RealTime is finer than the ledger's seconds, to tell the files written before the advance from those after.
	RealTime time.Time `db:"real_time,null"`
}

// PlanDraft is the plan as saved before the lock, in JSON.
type PlanDraft struct {
	Stamp
	JSON string `db:"plan"`
	// Inherited is set on a draft as it came from another study or a bundle.
	Inherited bool `db:"inherited,null"`
}

// Plan is the canonical JSON of one plan version.
type Plan struct {
	Stamp
	Version int    `db:"version"`
	JSON    string `db:"plan"`
}

// PlanVersion is the lock (version 0) or an amendment.
type PlanVersion struct {
	Stamp
	Version    int       `db:"version"`
	Label      string    `db:"label"`
	Hash       string    `db:"plan_hash"`
	At         time.Time `db:"at"`
	Actor      string    `db:"actor"`
	Why        string    `db:"why"`
	PostHoc    bool      `db:"post_hoc"`
	MaskedJSON string    `db:"masked_plan"`
}

// PlanWarning is a warning that was accepted with a plan version.
type PlanWarning struct {
	Stamp
	Version int    `db:"version"`
	Warning string `db:"warning"`
}

// Deviation is a departure from the plan. Item, or both Run and Item, may be empty.
type Deviation struct {
	Stamp
	Run   string    `db:"run"`
	Item  string    `db:"item"`
	Kind  string    `db:"kind"`
	Note  string    `db:"note"`
	At    time.Time `db:"at"`
	Actor string    `db:"actor"`
}

// WithdrawnFlag is a person's word that the deviation in row FlagOp.FlagN is false.
type WithdrawnFlag struct {
	Stamp
	Run    string    `db:"run"`
	Item   string    `db:"item"`
	FlagOp int64     `db:"flag_op"`
	FlagN  int64     `db:"flag_n"`
	Why    string    `db:"why"`
	At     time.Time `db:"at"`
	Actor  string    `db:"actor"`
}

// TimestampRequest asks for a timestamp on the hash of ledger entry Seq.
type TimestampRequest struct {
	Stamp
	Seq   int64  `db:"seq"`
	Nonce string `db:"nonce"`
}

// Timestamp is an authority's reply, which covers the ledger through entry Seq.
type Timestamp struct {
	Stamp
	Seq       int64     `db:"seq"`
	Nonce     string    `db:"nonce"`
	At        time.Time `db:"at"`
	Authority string    `db:"authority"`
	Reply     []byte    `db:"reply"`
	Roots     string    `db:"roots"`
}
