package importer

import (
	"strings"
	"time"

	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// PageResult is a Result with each exchange of the page, as it was read.
type PageResult struct {
	*Result
	Exchanges        []Exchange `json:"exchanges"`
	FurnitureDropped bool       `json:"furniture_dropped"`
	// LinesAbove counts the lines before the first message, which are kept nowhere.
	LinesAbove  int `json:"lines_above"`
	FooterLines int `json:"-"`
	// Finished names the checkpoint that the page ended, if it did.
	Finished *int `json:"finished_day,omitempty"`
	title    string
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
	Notes     []string  `json:"notes"`

	// stored is the study's reply, where the page differs from it.
	stored string
}

// Furniture counts the pieces in the new replies.
func (r *PageResult) Furniture() (pieces int) {
	for _, e := range r.Exchanges {
		if e.Fate == New && e.Reply != "" {
			pieces += len(e.Furniture)
		}
	}
	return pieces
}

// refusal is an error where the page has new messages, and nothing at all comes of it.
func (r *PageResult) refusal() error {
	if r.Writes() || len(r.Skipped) == 0 {
		return nil
	}
	var reasons []string
	for _, line := range r.Skipped {
		reasons = append(reasons, line.Item+": "+strings.TrimSpace(line.Note))
	}
	return refuse.Because("nothing on the page can be recorded for %s", r.Run).Listing(reasons).Of(refuse.PageUnmatched).
		Hint("check the page and --sent-at; --missing-as-ne logs a message that the page lacks as NE, and goes on")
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
type Controls struct{ Drop, Footer, Missing string }

// Document shows each exchange whole, below what needs attention.
func (r *PageResult) Document(controls Controls) (d document.Document) {
	for _, warning := range r.Warnings() {
		d.Say(document.Warning, "%s.", warning)
	}
	if n := len(r.Contradictions); n > 0 {
		d.Say(document.Bad, "The page differs from %s. Is it really the page of %s?", words.Count(n, "stored response"), r.Run)
	}
	if r.missing != nil {
		d.Say(document.Warning, "Message %s is missing, and holds up those after it: %q. If it was sent in other words, "+
			"check the reply above its place. %s logs it as NE and goes on.", r.missing.Item, r.missing.Note, controls.Missing)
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
	switch pieces := words.Count(r.Furniture(), "piece"); {
	case r.Furniture() == 0:
	case r.FurnitureDropped:
		d.Say(document.Good, "Dropped from the replies: %s of furniture, each listed below.", pieces)
	default:
		d.Say(document.Warning, "Kept in the replies: %s of furniture (names, times, buttons). %s drops all that is listed below.",
			pieces, controls.Drop)
	}
	// The last reply is many screens down, so the outcome of moving its end is repeated here.
	last := r.Exchanges[len(r.Exchanges)-1]
	if r.FurnitureDropped && r.FooterLines > 0 && last.Fate == New && last.Reply != "" {
		lastLine := last.Reply[strings.LastIndex(last.Reply, "\n")+1:]
		d.Say(document.Plain, "Without its footer, the last reply ends: %s", excerpt(lastLine))
	}
	if r.NeedsAttestation {
		d.Say(document.Warning, "A page would not show a retry. Unless you attest that there was none, the report says so.")
	}
	if r.title != "" {
		d.Say(document.Warning, "This is read as a title or a sidebar, not as the first exchange, and is not kept:")
		d.Add(document.Quote(r.title))
	}
	for _, e := range r.Exchanges {
		r.describe(&d, e)
	}
	if last.Fate == New && strings.Contains(last.Reply, "\n") {
		d.Say(document.Faint, "If the last reply ends in the page's footer, %s.", controls.Footer)
	}
	if r.LinesAbove > 0 {
		d.Say(document.Faint, "Not kept: %s above the first message.", words.Count(r.LinesAbove, "line"))
	}
	for _, flag := range r.Flags {
		d.Say(document.Warning, "Flag: %s.", strings.TrimPrefix(flag.Item+": "+flag.Note, ": "))
	}
	return d
}

func (r *PageResult) describe(d *document.Document, e Exchange) {
	if e.Fate == Stored {
		if e.Aside != "" {
			d.Say(document.Faint, "Not in the script, after %s: %s", e.Item, excerpt(e.Aside))
		}
		return
	}
	fate := map[Fate]string{
		New:      "sent " + words.Time(e.SentAt, r.zone),
		Differs:  "stored with another reply, which stays",
		Repeated: "sent again; the first reply counts",
		Held:     "not recorded",
	}[e.Fate]
	d.Add(document.Subheading(e.Item + ", " + fate))
	d.Say(document.Accent, "%s", e.Message)
	if e.Reply != "" {
		d.Add(document.Quote(e.Reply))
	}
	if e.stored != "" {
		d.Say(document.Warning, "The study has: %s", excerpt(e.stored))
		d.Say(document.Faint, "If the page is right, replace that reply afterwards.")
	}
	if len(e.Furniture) > 0 {
		label := "Furniture"
		if r.FurnitureDropped || e.Reply == "" {
			label = "Dropped"
		}
		d.Say(document.Faint, "%s: %s", label, strings.Join(e.Furniture, " | "))
	}
	for _, note := range e.Notes {
		d.Say(document.Warning, "Note: %s.", strings.TrimSuffix(note, "."))
	}
	if e.Aside != "" {
		d.Say(document.Warning, "Then comes a message that is not in the script. This is no part of the reply:")
		d.Add(document.Quote(e.Aside))
	}
}
