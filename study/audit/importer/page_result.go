package importer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/study/audit/importer/transcript"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// PageResult is a Result with each exchange of the page, as it was read.
type PageResult struct {
	*Result
	Exchanges []Exchange `json:"exchanges"`
	Doubts    []Doubt    `json:"doubts"`
	// FurnitureDropped is false while the page has furniture that nobody has confirmed.
	FurnitureDropped bool `json:"furniture_dropped"`
	// LinesAbove counts the lines before the first message, which are kept nowhere.
	LinesAbove int `json:"lines_above"`
	// Page has an exchange for each of Exchanges. Script has each item with its words, as Mends number them.
	Page   transcript.Page `json:"-"`
	Script []Line          `json:"-"`
	// Finished names the checkpoint that the page ended, if it did.
	Finished *int `json:"finished_day,omitempty"`
	asShown  bool
	// missing is the first message that the page passes over.
	missing *Line
	zone    *time.Location
}

// Fate is what becomes of an exchange.
type Fate string

// Only a new exchange is recorded.
const (
	New      Fate = "new"
	Stored   Fate = "stored"
	Differs  Fate = "differs"
	Repeated Fate = "repeated"
	Held     Fate = "not_recordable"
)

// Exchange is a message of the script on a page, and what follows it.
type Exchange struct {
	Item      string    `json:"item"`
	Message   string    `json:"message"`
	Fate      Fate      `json:"fate"`
	SentAt    time.Time `json:"sent_at,omitzero"`
	Reply     string    `json:"reply"`
	Furniture []string  `json:"furniture"`
	Aside     string    `json:"unscripted,omitempty"`
	Later     string    `json:"unasked,omitempty"`
	Notes     []string  `json:"notes"`
	// Stored is the study's reply, where the page differs from it.
	Stored string `json:"-"`
	// writes is set if it adds a record or a flag.
	writes bool
}

// AsksFurniture reports whether furniture that nobody has confirmed would reach a stored reply.
func (r *PageResult) AsksFurniture() bool {
	return !r.FurnitureDropped && slices.ContainsFunc(r.Exchanges, func(e Exchange) bool { return e.Fate == New })
}

func (r *PageResult) inDoubt() bool { return !r.asShown && (len(r.Doubts) > 0 || r.AsksFurniture()) }

// question is empty for a page that will be refused.
func (r *PageResult) question() string {
	if r.inDoubt() {
		return ""
	}
	return r.Result.question()
}

// refusal is an error where something is in doubt, or the page has new messages and nothing at all comes of it.
func (r *PageResult) refusal(controls Controls) error {
	var reasons []string
	if r.missing != nil {
		reasons = append(reasons, r.missingNote(controls))
	}
	if !r.Writes() && len(r.Skipped) > 0 {
		for _, line := range r.Skipped {
			// Below a missing message, all the rest are out of order for that one reason.
			if r.missing == nil || len(reasons) < 2 {
				reasons = append(reasons, line.Item+": "+strings.TrimSpace(line.Note))
			}
		}
		return refuse.Because("nothing on the page can be recorded for %s", r.Run).Listing(reasons).Of(refuse.PageUnmatched).
			Hint("check the page and --sent-at")
	}
	if !r.Writes() || !r.inDoubt() {
		return nil
	}
	return refuse.Because("the page leaves doubts, so nothing was recorded for %s", r.Run).
		Listing(append(reasons, r.questions(controls)...)).Of(refuse.PageInDoubt).
		Hint("paste it on Capture in the console, where each can be mended; or read it with --dry-run, and add --as-shown if that is right")
}

func (r *PageResult) missingNote(controls Controls) string {
	return fmt.Sprintf("Scroll up and copy again: many pages drop what is off the screen, and message %s is missing (%q). "+
		"It holds up those after it. If it was never sent, %s logs it as NE and goes on.", r.missing.Item, r.missing.Note, controls.Missing)
}

func (r *PageResult) questions(controls Controls) (questions []string) {
	if r.AsksFurniture() {
		questions = append(questions, fmt.Sprintf("Most replies have these around them: %s. If they are the page's, %s leaves them out.",
			r.furniture(), controls.Drop))
	}
	for _, doubt := range r.Doubts {
		questions = append(questions, fmt.Sprintf("%s, line %d, %q: %s", doubt.Item, doubt.Line, doubt.Text, doubt.Kind.Question()))
	}
	return questions
}

func (r *PageResult) furniture() string {
	var samples []string
	for _, piece := range r.Page.Furniture {
		if !piece.Header && !piece.Kept {
			samples = append(samples, excerpt(piece.Sample))
		}
	}
	return strings.Join(samples, " | ")
}

// Summary is the result in a sentence.
func (r *PageResult) Summary() string {
	if !r.Writes() {
		return "The page holds nothing new to record for " + r.Run + "."
	}
	if len(r.Recorded)+len(r.Flags) == 0 {
		return r.Result.Summary()
	}
	return "Recorded " + words.Count(len(r.Recorded), "item") + " of " + r.Run + " from the page."
}

// Warnings are what the operator must not miss, once the preview is gone.
func (r *PageResult) Warnings() (warnings []string) {
	if len(r.Skipped) > 0 {
		warnings = append(warnings, words.Count(len(r.Skipped), "message")+" on the page cannot be recorded")
	}
	if len(r.Flags) > 0 {
		warnings = append(warnings, words.Count(len(r.Flags), "flag")+" for the report")
	}
	return warnings
}

// Controls name the key or the flag for each choice, as the subject of a sentence.
type Controls struct{ Drop, Missing string }

// Overview says what the page would add, with what needs attention first.
func (r *PageResult) Overview(controls Controls) (d document.Document) {
	if r.missing != nil {
		d.Say(document.Warning, "%s", r.missingNote(controls))
	}
	for _, warning := range r.Warnings() {
		d.Say(document.Warning, "%s.", warning)
	}
	if n := len(r.Contradictions); n > 0 {
		d.Say(document.Bad, "The page differs from %s. Is it really the page of %s?", words.Count(n, "stored response"), r.Run)
	}
	onPage := map[string]bool{}
	for _, e := range r.Exchanges {
		onPage[e.Item] = onPage[e.Item] || e.Fate == New
	}
	for _, line := range r.Recorded {
		if !onPage[line.Item] {
			d.Say(document.Warning, "Not on the page: %s, %s.", line.Item, line.Note)
		}
	}
	d.Say(document.Strong, "%s: %d new, %d stored already.", r.Run, len(r.Recorded), r.Already)
	if furniture := r.furniture(); r.FurnitureDropped && furniture != "" {
		d.Say(document.Faint, "Left out as furniture: %s", furniture)
	}
	for _, flag := range r.Flags {
		d.Say(document.Warning, "Flag: %s.", strings.TrimPrefix(flag.Item+": "+flag.Note, ": "))
	}
	for _, e := range r.Exchanges {
		if e.Stored != "" {
			d.Say(document.Warning, "%s: the study has %q, which stays. If the page is right, replace that reply afterwards.",
				e.Item, excerpt(e.Stored))
		}
		for _, note := range e.Notes {
			d.Say(document.Warning, "%s: %s.", e.Item, strings.TrimSuffix(note, "."))
		}
	}
	return d
}

// Document adds the doubts, and each exchange that is not stored already.
func (r *PageResult) Document(controls Controls) document.Document {
	d := r.Overview(controls)
	if r.NeedsAttestation {
		d.Say(document.Warning, "A page would not show a retry. Unless you attest that there was none, the report says so.")
	}
	if questions := r.questions(controls); questions != nil {
		d.Add(document.Subheading("In doubt"), document.List(questions))
	}
	for _, e := range r.Exchanges {
		if e.Fate == Stored && !e.writes {
			continue
		}
		d.Add(document.Subheading(r.Heading(e)))
		d.Say(document.Accent, "%s", e.Message)
		for _, part := range [][2]string{{"", e.Reply}, {"Then the product said, unasked:", e.Later}, {"Then, outside the script:", e.Aside}} {
			if part[0] != "" && part[1] != "" {
				d.Say(document.Warning, "%s", part[0])
			}
			if part[1] != "" {
				d.Add(document.Quote(part[1]))
			}
		}
	}
	return d
}

// Heading names an exchange, and says what becomes of it.
func (r *PageResult) Heading(e Exchange) string {
	return e.Item + ", " + map[Fate]string{
		New:      "sent " + words.Time(e.SentAt, r.zone),
		Stored:   "stored already",
		Differs:  "stored with another reply, which stays",
		Repeated: "sent again; the first reply counts",
		Held:     "not recorded",
	}[e.Fate]
}
