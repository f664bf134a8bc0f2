package storage

import "time"

// targetColumn holds the pseudonym in every erasable table.
const targetColumn = "target"

// Target is a participant. A later row for the same pseudonym replaces an earlier one.
type Target struct {
	Stamp
	Target        string `db:"target"`
	ParticipantID string `db:"participant_id"`
	Consent       bool   `db:"consent"`
	Timezone      string `db:"timezone"`
}

// PastOutcome is an outcome from before the study.
type PastOutcome struct {
	Stamp
	Target         string    `db:"target"`
	TaskID         string    `db:"task_id"`
	TaskType       string    `db:"task_type"`
	Series         string    `db:"series"`
	ResolutionTime time.Time `db:"resolution_time"`
	Answer         string    `db:"answer"`
}

// Task is the part of a task that is published, but for its exact times.
type Task struct {
	Stamp
	Target         string    `db:"target"`
	Number         int64     `db:"task"`
	PublicID       string    `db:"public_id"`
	TaskType       string    `db:"task_type"`
	ForecastTime   time.Time `db:"forecast_time"`
	ResolutionTime time.Time `db:"resolution_time"`
	Case           string    `db:"task_case"`
	// IssuedHorizon is empty in a task of format 1, whose horizon is its exact span.
	IssuedHorizon string `db:"horizon,null"`
	// These three are published in place of the exact values, from format 3 on. ForecastDay is set for a replayed task only.
	ForecastDay   time.Time `db:"forecast_day,null"`
	ResolutionDay time.Time `db:"resolution_day,null"`
	PublicHorizon string    `db:"public_horizon,null"`
}

// TaskDetail is the part of a task that stays in the study.
type TaskDetail struct {
	Stamp
	Target   string `db:"target"`
	Task     int64  `db:"task"`
	TaskID   string `db:"task_id"`
	Subject  string `db:"subject"`
	Series   string `db:"series"`
	Question string `db:"question"`
	// Secret salts the private part of the task's forecasts.
	Secret []byte `db:"secret"`
	// Source names the plan's source that gave the task, if one did, and Item is the event's or to-do's id there. Planned is
	// the occurrence's first planned start or the to-do's deadline, and Start the start that the calendar showed at issue.
	Source  string    `db:"source,null"`
	Item    string    `db:"item,null"`
	Planned time.Time `db:"planned,null"`
	Start   time.Time `db:"start,null"`
	// Files and AbsentColumns are set only by format 2, whose rows' hashes cover them.
	Files         int    `db:"files,null"`
	AbsentColumns string `db:"absent_columns,null"`
	// Memo is what the source's reader remembers of the snapshot.
	Memo string `db:"memo,null"`
	// Heard is set where the source knows only what a device heard.
	Heard bool `db:"heard,null"`
}

// Forecast is a sealed forecast, or a sealed abstention.
type Forecast struct {
	Stamp
	Target        string `db:"target"`
	Task          int64  `db:"task"`
	System        string `db:"system"`
	Retrospective bool   `db:"retrospective"`
	Seal          string `db:"seal"`
	Record        string `db:"record"`
}

// ForecastNote is the private part of a forecast.
type ForecastNote struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	Rest   string `db:"rest"`
	// Cutoff is set where neither the sealed record nor the task has the exact evidence cutoff.
	Cutoff time.Time `db:"evidence_cutoff,null"`
}

// Event is something observed, by which tasks resolve.
type Event struct {
	Stamp
	Target  string    `db:"target"`
	Time    time.Time `db:"time"`
	Kind    string    `db:"kind"`
	Subject string    `db:"subject"`
	Value   string    `db:"value"`
	// TaskID, if set, is the organizer's id of the one task that the event is about.
	TaskID string `db:"task_id,null"`
}

// Gap is a time in which a target was not observed.
type Gap struct {
	Stamp
	Target string    `db:"target"`
	Start  time.Time `db:"start_time"`
	End    time.Time `db:"end_time"`
	Reason string    `db:"reason"`
}

// EvidenceItem is something that forecasters may read from its time on.
type EvidenceItem struct {
	Stamp
	Target     string    `db:"target"`
	EvidenceID string    `db:"evidence_id"`
	Time       time.Time `db:"time"`
	Tier       int       `db:"tier"`
	Text       string    `db:"text"`
	Memory     string    `db:"memory"`
	SelfReport bool      `db:"self_report"`
	// Confidence is a decimal number as text, since rows hold no floating point.
	Confidence string    `db:"confidence,null"`
	Speaker    string    `db:"speaker,null"`
	ValidUntil time.Time `db:"valid_until,null"`
	// Supersedes is the id of the item that this one replaces.
	Supersedes string `db:"supersedes,null"`
}

// Miss is a forecast that was asked for and not sealed.
type Miss struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	Cause  string `db:"cause"`
	Detail string `db:"detail"`
}

// Outcome resolves a task; Answer is empty if it went unobserved.
type Outcome struct {
	Stamp
	Target   string `db:"target"`
	Task     int64  `db:"task"`
	Answer   string `db:"answer,null"`
	Resolver string `db:"resolver"`
	Method   string `db:"method"`
}

// Baseline is a task's frozen R1, R2 and admission.
type Baseline struct {
	Stamp
	Target   string `db:"target"`
	Task     int64  `db:"task"`
	R1       string `db:"r1"`
	R2       string `db:"r2"`
	Admitted bool   `db:"admitted"`
}

// StrangerTrack is a task's frozen O and E for one stranger arm. A later row for the same two replaces an earlier one.
type StrangerTrack struct {
	Stamp
	Target   string `db:"target"`
	Task     int64  `db:"task"`
	System   string `db:"system"`
	Observed string `db:"observed"`
	Expected string `db:"expected"`
}

// Withdrawal is all that remains of a participant who left.
type Withdrawal struct {
	Stamp
	At            time.Time `db:"at"`
	Tasks         int       `db:"tasks"`
	OutcomesKnown int       `db:"outcomes_known"`
}

// Between matches rows about the tasks numbered from first to last.
func Between(first, last int64) Filter { return Filter{"task BETWEEN ? AND ?", []any{first, last}} }

// WithoutOutcome matches rows about tasks that have not resolved.
func WithoutOutcome() Filter {
	return Filter{condition: "task IN (SELECT task FROM tasks EXCEPT SELECT task FROM outcomes WHERE op NOT IN (SELECT op FROM staging))"}
}

// ResolvingAfter matches the tasks whose resolution time lies after a time.
func ResolvingAfter(t time.Time) Filter { return Filter{"resolution_time > ?", []any{FormatTime(t)}} }

// ForecastWithin matches the tasks whose forecast time lies from one time to another.
func ForecastWithin(from, to time.Time) Filter {
	return Filter{"forecast_time BETWEEN ? AND ?", []any{FormatTime(from), FormatTime(to)}}
}

// RequestCost is what one request to a system's driver took. Tokens are 0 where the server counted none.
type RequestCost struct {
	Stamp
	Target           string `db:"target"`
	Task             int64  `db:"task"`
	System           string `db:"system"`
	PromptTokens     int    `db:"prompt_tokens"`
	CompletionTokens int    `db:"completion_tokens"`
	Milliseconds     int64  `db:"milliseconds"`
}

// KeptBytes is how much evidence text a system had when it made a forecast, as the harness measured it.
type KeptBytes struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	Bytes  int64  `db:"bytes"`
}

// ForecastInput has hashes of what the harness sent for a forecast.
type ForecastInput struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	// Shown covers the evidence and the history. Recipient covers who was asked, and what they were told of their arm.
	Shown     int64 `db:"shown"`
	Recipient int64 `db:"recipient"`
}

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
	// These three are published in place of the exact values, from format 3 on.
	StartDay    time.Time `db:"start_day,null"`
	EndDay      time.Time `db:"end_day,null"`
	MissingDays string    `db:"missing_days,null"`
	// Driven is set where the daily drive wrote it.
	Driven bool `db:"driven,null"`
}

// NotDriven matches the manifests that someone loaded.
func NotDriven() Filter { return Filter{condition: "driven IS NULL"} }

// OutcomeCorrection changes a task's outcome. From or To is empty where the task is unobserved.
type OutcomeCorrection struct {
	Stamp
	Target string    `db:"target"`
	Task   int64     `db:"task"`
	From   string    `db:"from_answer,null"`
	To     string    `db:"to_answer,null"`
	Why    string    `db:"why"`
	At     time.Time `db:"at"`
	Actor  string    `db:"actor"`
}

// LayerFeed is the intent to tell a system's memory layer an item of evidence or, with Refused, the proof that it did not arrive.
type LayerFeed struct {
	Stamp
	Target     string `db:"target"`
	System     string `db:"system"`
	User       string `db:"user"`
	EvidenceID string `db:"evidence_id"`
	// Mixed is set where the user is told other people's evidence too.
	Mixed   bool `db:"mixed"`
	Refused bool `db:"refused"`
}

// LayerHits names the memories that a task's search gave, by hashes with spaces between them.
type LayerHits struct {
	Stamp
	Target   string    `db:"target"`
	Task     int64     `db:"task"`
	System   string    `db:"system"`
	Time     time.Time `db:"time"`
	Memories string    `db:"memories"`
}

// LayerUse says how far a memory layer took part in one sealed forecast.
type LayerUse struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	Part   string `db:"part"`
}

// LayerLeftover is a user that a withdrawal left in a system's memory layer.
type LayerLeftover struct {
	Stamp
	System string `db:"system"`
	User   string `db:"user"`
}

// Doubt is an item of a source that gave no task or, with Task, no answer.
type Doubt struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task,null"`
	// Cause is in our own words.
	Cause string `db:"cause"`
	// Key knows the doubt again on a later day, and Text names the file, the line and the remedy.
	Key  string `db:"key"`
	Text string `db:"text"`
}
