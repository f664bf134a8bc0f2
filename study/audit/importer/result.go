package importer

import (
	"cmp"
	"fmt"
	"strings"

	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Result counts what an import read, matched and skipped.
type Result struct {
	Run  string            `json:"run"`
	Read []chatlog.Summary `json:"read"`
	// Conversations counts those that hold a message of the script; the others are not kept.
	Conversations int `json:"matching_conversations"`
	Matched       int `json:"matched"`
	Already       int `json:"already_recorded"`
	Unscripted    int `json:"unscripted"`
	BeforeLock    int `json:"before_lock"`
	// Account is nil for a page, which has lines and no messages.
	Account *Account `json:"account,omitempty"`
	// DateDoubt is set where nothing is stored because of dates that may be misread.
	DateDoubt string `json:"date_warning,omitempty"`

	Recorded       []Line   `json:"recorded"`
	Skipped        []Line   `json:"skipped"`
	Flags          []Line   `json:"flags"`
	Contradictions []string `json:"contradictions"`
	// NeedsAttestation is set where the format would not show a retry, and nobody has vouched that there was none.
	NeedsAttestation bool `json:"needs_attestation"`
	// PassesOver is set where a message that the chat lacks holds up those after it.
	PassesOver bool `json:"-"`
	attested   bool
	// warned counts the new items that came with a warning, such as that they were entered late.
	warned int
	// replies holds the start of each new response, by item.
	replies map[string]string
}

// Line is a remark on an item or, with no item, on the run.
type Line struct {
	Item string `json:"item"`
	Note string `json:"note"`
}

func newResult(run string, chat *Chat) *Result {
	return &Result{
		Run:            run,
		Read:           chat.read,
		Conversations:  chat.matching,
		Recorded:       []Line{},
		Skipped:        []Line{},
		Flags:          []Line{},
		Contradictions: []string{},
		replies:        map[string]string{},
	}
}

// Writes reports whether the import adds anything.
func (r *Result) Writes() bool { return len(r.Recorded)+len(r.Flags) > 0 || r.attested }

// Summary is the result in a sentence.
func (r *Result) Summary() string {
	switch {
	case !r.Writes() && r.DateDoubt != "":
		return "Nothing was imported: the dates all precede the lock, and may be misread."
	case !r.Writes() && len(r.Skipped) > 0:
		return "Nothing was imported, since " + words.Count(len(r.Skipped), "message") + " of " + r.Run + " cannot be recorded."
	case !r.Writes():
		return "The export holds nothing new for " + r.Run + "."
	case len(r.Recorded)+len(r.Flags) == 0:
		return "Attested that no imported reply of " + r.Run + " was regenerated."
	}
	var remarks []string
	if len(r.Flags) > 0 || r.warned == 0 {
		remarks = append(remarks, words.Count(len(r.Flags), "flag"))
	}
	if r.warned > 0 {
		remarks = append(remarks, "a warning on "+words.Count(r.warned, "item"))
	}
	summary := fmt.Sprintf("Imported %s into %s, with %s.", words.Count(len(r.Recorded), "item"), r.Run, strings.Join(remarks, " and "))
	if len(r.Skipped) > 0 {
		summary += " Not recorded: " + words.Count(len(r.Skipped), "message") + "."
	}
	return summary
}

// Document lays the result out, with what needs attention first.
func (r *Result) Document() (d document.Document) {
	if r.DateDoubt != "" {
		d.Say(document.Warning, "%s", r.DateDoubt)
	}
	var read []string
	for _, file := range r.Read {
		read = append(read, fmt.Sprintf("%s in %s (%s)", words.Count(file.Messages, "message"),
			words.Count(file.Conversations, "conversation"), file.Format))
	}
	d.Add(document.Fields{
		{Label: "Read", Value: strings.Join(read, "; ")},
		{
			Label: "Matched",
			Value: fmt.Sprintf("%s of %s, in %s", words.Count(r.Matched, "message"), r.Run, words.Count(r.Conversations, "conversation")),
		},
		{Label: "New", Value: words.Count(len(r.Recorded), "item"), Tone: document.Strong},
		{
			Label: "Skipped",
			Value: fmt.Sprintf("%d recorded already, %d not recordable, %d unscripted, %d from before the lock",
				r.Already, len(r.Skipped), r.Unscripted, r.BeforeLock),
		},
		{Label: "In all", Value: r.Account.String()},
	})
	if r.NeedsAttestation {
		d.Say(document.Warning, "This format would not show a retry. Unless you attest that there was none, the report says so.")
	}
	if len(r.Contradictions) > 0 {
		d.Add(document.Subheading("Left as stored, though the export differs"), document.List(r.Contradictions))
	}
	for _, section := range []struct {
		title string
		lines []Line
	}{{"Not recordable", r.Skipped}, {"Flags", r.Flags}} {
		table := document.NewTable("Item", "Note")
		for _, line := range section.lines {
			table.Row(cmp.Or(line.Item, "(the run)"), strings.TrimSpace(line.Note))
		}
		if len(table.Rows) > 0 {
			d.Add(document.Subheading(section.title), table)
		}
	}
	recorded := document.NewTable("Item", "Reply", "Note")
	for _, line := range r.Recorded {
		recorded.Row(line.Item, r.replies[line.Item], line.Note)
	}
	if len(r.Recorded) > 0 {
		d.Add(document.Subheading("New"), recorded)
	}
	if r.PassesOver {
		d.Say(document.Warning, "The chat passes over an item. To log such items as NE and go on, import with --missing-as-ne.")
	}
	return d
}
