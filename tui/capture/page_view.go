package capture

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/transcript"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// margins say what each line is read as.
var margins = map[transcript.Role]document.Paragraph{
	transcript.Outside:   {Text: "page", Tone: document.Faint},
	transcript.Sent:      {Text: "you", Tone: document.Accent},
	transcript.Reply:     {Text: "REPLY", Tone: document.Strong},
	transcript.Furniture: {Text: "furniture", Tone: document.Faint},
	transcript.Dropped:   {Text: "left out", Tone: document.Faint},
	transcript.Later:     {Text: "unasked", Tone: document.Warning},
	transcript.Aside:     {Text: "off script", Tone: document.Warning},
}

func (p *pagePreview) View(e shell.Env) []string {
	if p.settled() && !p.reading {
		return p.overview.Panel(e.Area, "Pasted page: no doubts, and nothing is recorded yet")
	}
	title := "Pasted page"
	if p.preview.AsksFurniture() {
		title += ": its furniture"
	} else if n := len(slices.CompactFunc(slices.Clone(p.preview.Doubts), func(a, b importer.Doubt) bool { return a.Exchange == b.Exchange })); n > 0 {
		title += ": " + words.Count(n, "exchange") + " in doubt"
	}
	rows, _ := p.layOut(e.Inside())
	return e.Panel(title, p.preview.Heading(p.preview.Exchanges[p.current()]), rows)
}

// layOut puts the questions above the page's lines, and gives the last line that has room.
func (p *pagePreview) layOut(inside widget.Area) (rows []string, last int) {
	for _, question := range p.questions() {
		for _, line := range document.Wrap(question.Text, inside.Width) {
			rows = append(rows, inside.Paint(question.Tone, line))
		}
	}
	rows = append(rows[:min(len(rows), max(inside.Height/2, 1))], inside.Paint(document.Faint, strings.Repeat("─", max(inside.Width, 0))))
	p.height = max(inside.Height-len(rows), 1)
	lines, last := p.window(inside)
	return append(rows, lines...), last
}

func (p *pagePreview) questions() (questions []document.Paragraph) {
	say := func(tone document.Tone, text string) {
		questions = append(questions, document.Paragraph{Text: text, Tone: tone})
	}
	if p.preview.AsksFurniture() {
		say(document.Warning, "Most replies have the lines marked furniture around them, which will be left out. Is that right?")
		say(document.Faint, "If one is the product's own words, move to it and press x. Your answer is remembered for this product.")
		return questions
	}
	for _, doubt := range p.doubtsHere() {
		question := doubt.Kind.Question()
		if doubt.Kind == transcript.NearMatch {
			question += fmt.Sprintf(" The script has: %q", p.preview.Exchanges[doubt.Exchange].Message)
		}
		if !slices.ContainsFunc(questions, func(q document.Paragraph) bool { return q.Text == "? "+question }) {
			say(document.Warning, "? "+question)
		}
	}
	say(document.Faint, "To mend it, go to a line with ↑↓ and press a key below. u undoes.")
	return questions
}

// window draws the lines around the cursor, with all of its exchange where that fits.
func (p *pagePreview) window(a widget.Area) (rows []string, last int) {
	var above, below []string
	inExchange, lines := 0, p.preview.Page.Lines
	for at := p.cursor - 1; at >= 0 && len(above) < p.height; at-- {
		above = append(p.rowsOf(a, at), above...)
		if at >= p.exchange().From {
			inExchange = len(above)
		}
	}
	const context = 2
	shown := min(max(inExchange, context), p.height/2)
	for at := p.cursor; at < len(lines) && shown+len(below) < p.height; at++ {
		below, last = append(below, p.rowsOf(a, at)...), at
	}
	shown = max(shown, p.height-len(below))
	return append(above[max(len(above)-shown, 0):], below...), last
}

// rowsOf gives one row for a run of blank lines.
func (p *pagePreview) rowsOf(a widget.Area, at int) (rows []string) {
	const marginWidth = 14
	lines := p.preview.Page.Lines
	line, margin := lines[at], margins[lines[at].Role]
	if line.Blank() {
		if at > 0 && lines[at-1].Blank() {
			return nil
		}
		return []string{""}
	}
	text, marks := line.Text, []rune("  ")
	if line.Role == transcript.Reply && line.Before+line.After != "" && p.preview.AsksFurniture() {
		text += fmt.Sprintf("   (furniture: %s)", strings.TrimSpace(line.Before+" "+line.After))
	}
	if at == p.cursor {
		marks[0] = '›'
	}
	if !p.preview.AsksFurniture() && slices.ContainsFunc(p.preview.Doubts, func(d importer.Doubt) bool { return d.Line == at+1 }) {
		marks[1] = '?'
	}
	left := string(marks) + " " + margin.Text
	for _, part := range document.Wrap(words.Shortened(text, a.Width*a.Height), max(a.Width-marginWidth, 1)) {
		if row := document.Pad(left, marginWidth) + part; at == p.cursor {
			rows = append(rows, a.Selected.Render(row))
		} else {
			rows = append(rows, a.Paint(margin.Tone, row))
		}
		left = ""
	}
	return rows
}

// messageChoice asks which message of the script starts on a line.
type messageChoice struct{ shell.Picker[listedMessage] }

type listedMessage struct {
	text  string
	mends transcript.Mends
}

func (p *pagePreview) askWhich(shell.Env) shell.Effect {
	list, e, line := &messageChoice{}, p.exchange(), p.cursor
	if p.preview.Page.Lines[line].Role == transcript.Sent {
		line = e.From
		list.Items = []listedMessage{{"None: I did not send it here", p.page.Mends.Disown(line)}}
	} else {
		list.Cursor.At = p.likelyMessage()
	}
	for i, item := range p.preview.Script {
		list.Items = append(list.Items, listedMessage{safetext.Line(item.Item + ": " + item.Note), p.page.Mends.Name(line, i)})
	}
	list.Verb, list.Text = "it is this one", func(m listedMessage) string { return m.text }
	list.Pick = func(e shell.Env, m listedMessage) shell.Effect {
		return shell.All(shell.Pop, p.mend(e, m.mends, func() {}))
	}
	return shell.Push(list)
}

// likelyMessage is the one after the exchange at the cursor, or before it for a line above the first.
func (p *pagePreview) likelyMessage() int {
	if e := p.exchange(); p.cursor > e.From {
		return e.Message + 1
	}
	return max(p.exchange().Message-1, 0)
}

func (m *messageChoice) View(e shell.Env) []string {
	shown := m.Shown()
	rows := m.Cursor.Rows(e.Inside(), len(shown), func(i int) (string, document.Tone) { return shown[i].text, document.Plain })
	return e.Panel(m.Titled("Which message did you send on that line?"), m.Cursor.Place(len(shown)), rows)
}
