package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

// replyChoice lists the latest replies, each by its cell and its first words.
type replyChoice struct {
	filter
	replies []listedReply
	cursor  widget.Cursor
}

type listedReply struct{ cell, start string }

// chooseReplacement offers the latest replies. An older one is replaced from its cell.
func chooseReplacement(e env) effect {
	return holdKeys(func() ([]listedReply, error) { return latestReplies(e) }, func(replies []listedReply) effect {
		if len(replies) == 0 {
			return warn("Nothing is recorded yet, so there is nothing to replace.")
		}
		return push(&replyChoice{replies: replies})
	})
}

func latestReplies(e env) (replies []listedReply, err error) {
	const offered, longestStart = 100, 1000
	cells, err := capture.LatestRecorded(e.study, offered)
	if err != nil {
		return nil, err
	}
	details, err := capture.DetailsOf(e.study, cells)
	for _, detail := range details {
		text := detail.Text()
		if detail.Response == nil {
			text = detail.Standing()
		}
		start := strings.Fields(text[:min(len(text), longestStart)])
		replies = append(replies, listedReply{detail.Cell, safetext.Line(strings.Join(start, " "))})
	}
	return replies, err
}

func (r *replyChoice) shown() []listedReply {
	return widget.Keep(r.Query, r.replies, func(reply listedReply) string { return reply.cell + " " + reply.start })
}

func (r *replyChoice) actions(e env) []action {
	shown := r.shown()
	if len(shown) == 0 {
		return r.filtering(nil)
	}
	replace := on("enter", "replace it", func(env) effect { return replaceReply(e, widget.Chosen(r.cursor, shown).cell, pop, nil) })
	return r.filtering(append([]action{replace}, listKeys(&r.cursor, len(shown), nil)...))
}

func (r *replyChoice) view(e env) []string {
	shown, width := r.shown(), 0
	for _, reply := range shown {
		width = max(width, ansi.StringWidth(reply.cell))
	}
	rows := r.cursor.Rows(e.Inside(), len(shown), func(i int) (string, document.Tone) {
		return document.Pad(safetext.Line(shown[i].cell), width) + "  " + shown[i].start, document.Plain
	})
	if len(shown) == 0 {
		rows = []string{"No reply matches. Esc clears the filter."}
	}
	return e.Panel(r.Titled("Which was copied wrongly? The newest is first"), r.cursor.Place(len(shown)), rows)
}
