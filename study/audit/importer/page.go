package importer

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer/transcript"
	"memaudit/study/input"
	"memaudit/study/text/document"
)

// MaxPageSize is the limit for the text of a chat page.
const MaxPageSize = 4 << 20

// Page is the text of a product's chat page, selected whole, and how to record it.
type Page struct {
	Run, Text string
	// Method is Pasted for a page that the operator has just watched grow, and Imported for a file.
	Method capture.Method
	// CopiedAt times each item that it holds, and SentAt the others. A zero SentAt is now.
	CopiedAt map[string]time.Time
	SentAt   time.Time
	// Draft holds the evidence, the changed setup and the word of a new chat that wait on Capture. They go with the first new item.
	Draft capture.Draft

	// DropFurniture confirms the page's furniture. AsShown takes the page as it is read, whatever is in doubt.
	DropFurniture, AsShown       bool
	Mends                        transcript.Mends
	MissingAsNE, AttestNoRetries bool
}

// ReadPage reads a page that was saved as text.
func ReadPage(path string, encoding input.Encoding) (Page, error) {
	data, err := input.ReadBytes(path, "a transcript", MaxPageSize)
	if err != nil {
		return Page{}, err
	}
	text, err := input.Decode(path, data, encoding)
	return Page{Text: string(text), Method: capture.Imported}, err
}

// splitPage is a page as it is read for a run.
type splitPage struct {
	transcript.Page
	script transcript.Script
	// items holds, for each message of the script, the items with those words.
	items [][]string
}

func (p Page) split(v *study.View, run *audit.Run) (splitPage, error) {
	page, byWording := splitPage{script: transcript.Script{Plain: plain}}, scriptOf(run)
	earlier, turns := maps.Clone(byWording), map[string]int{}
	add := func(wording, item string) {
		message := transcript.Message{Text: wording, Turn: turns[item], Awaited: run.Step(item).Open()}
		page.script.Messages, page.items = append(page.script.Messages, message), append(page.items, byWording[matchKey(wording)])
	}
	for turn, item := range run.Script.Items {
		turns[item.ID] = turn
		add(item.Say, item.ID)
		delete(earlier, matchKey(item.Say))
	}
	for _, wording := range slices.Sorted(maps.Keys(earlier)) {
		add(wording, earlier[wording][0])
	}
	var err error
	page.script.Furniture, err = knownFurniture(v, run)
	page.Page = transcript.Split(p.Text, page.script, p.Mends)
	return page, err
}

// Pasted is a page that came to Capture. A sending time that the operator gave overrules those of the copies.
func Pasted(run, text string, draft capture.Draft) Page {
	page := Page{Run: run, Text: text, Method: capture.Pasted, CopiedAt: draft.CopiedAt, Draft: draft}
	if !draft.SentAt.IsZero() && !draft.SentAt.Equal(draft.PastedAt) {
		page.SentAt, page.CopiedAt = draft.SentAt, nil
	}
	return page
}

// PreviewPaste gives nil for a paste that is a single reply. It fixes the time of the paste, however long the preview is read.
func (p *Page) PreviewPaste(s *study.Study) (*PageResult, error) {
	conversation, err := study.Query(s, func(v *study.View) (bool, error) {
		p.SentAt = cmp.Or(p.SentAt, v.Now)
		return p.isConversation(v)
	})
	if !conversation {
		return nil, err
	}
	return p.Propose(s, Controls{}).Try()
}

// Propose offers to record what is new on the page. controls name the ways to change how it is read.
func (p Page) Propose(s *study.Study, controls Controls) study.Proposal[*PageResult] {
	proposal := study.Propose(s, p.apply, func(r *PageResult) (string, document.Document) { return r.question(), r.Document(controls) })
	proposal.Commit = func() (*PageResult, error) {
		result, err := study.Perform(s, func(op *study.Op) (*PageResult, error) {
			result, err := p.apply(op)
			if err != nil {
				return nil, err
			}
			return result, result.refusal(controls)
		})
		if err != nil {
			return nil, err
		}
		for _, line := range result.Recorded {
			_ = capture.KeepDraft(s, p.Run, line.Item, capture.Draft{}) // A leftover draft of a recorded item is never offered.
		}
		capture.TidyCopies(s, p.Run)
		return result, nil
	}
	return proposal
}

// isConversation holds for a page that answers a message which is still open, or has two different ones.
func (p Page) isConversation(v *study.View) (bool, error) {
	run, err := v.Run(p.Run)
	if err != nil || len(p.Text) > MaxPageSize {
		return false, err
	}
	page, err := p.split(v, run)
	// A reply may well say nearly what a message does.
	exact := slices.DeleteFunc(page.Exchanges, func(e transcript.Exchange) bool { return e.Typos > 0 && len(page.Exchanges) == 1 })
	return slices.ContainsFunc(exact, func(e transcript.Exchange) bool {
		open := slices.ContainsFunc(page.items[e.Message], func(item string) bool { return run.Step(item).Open() })
		return e.Answered() && open || !page.sameWords(e, exact[0])
	}), err
}

func (p splitPage) sameWords(a, b transcript.Exchange) bool {
	return p.items[a.Message][0] == p.items[b.Message][0]
}
