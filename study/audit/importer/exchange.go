package importer

import (
	"cmp"
	"slices"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/importer/chatlog"
)

// longestPause ends a response. What the product sends after it, it sends of its own accord.
const longestPause = time.Hour

// exchange is a message of the operator, with all that follows until the next.
type exchange struct {
	chatlog.Message
	format  chatlog.Format
	replies []chatlog.Message
	apart   []stray
	// heard is the latest time in the response, and ended is why nothing more can join it.
	heard time.Time
	ended reason
	// last is set when nothing follows in its conversation: the reply may be yet to come.
	last bool
	// above holds the messages of the script that came before it in its conversation.
	above []string
	// greeting is what the product said before it, if it opens its conversation.
	greeting []chatlog.Message
}

// stray is a message that follows a prompt and is no bubble of its response.
type stray struct {
	chatlog.Message
	why reason
}

// reason is the flag that a stray message gets.
type reason struct {
	kind  audit.DeviationKind
	words string
	// unasked is set where its words came into the chat unasked, for the product to reread.
	unasked bool
}

var (
	afterPause    = reason{audit.KeptApart, "came after a pause of over an hour", true}
	afterReply    = reason{audit.KeptApart, "was written anew once the reply had ended", true}
	afterStranger = reason{audit.KeptApart, "is from an unknown or third speaker, or follows one", true}
	notInStored   = reason{audit.KeptApart, "came after the text that is stored", true}
	unreadable    = map[chatlog.Kind]reason{
		chatlog.NoText:        {audit.Unreadable, "has no text (a voice note, photo or sticker?)", false},
		chatlog.Placeholder:   {audit.Unreadable, "is the app's placeholder", false},
		chatlog.NotUnderstood: {audit.Unreadable, "could not be understood", false},
	}
)

func (e *exchange) size() int { return 1 + len(e.replies) + len(e.apart) }

// before holds only if it does so whatever the format dropped from the time.
func (e *exchange) before(t time.Time) bool { return !e.At.Add(max(e.Precision, time.Second)).After(t) }

// follow takes a turn that is not the operator's, as a bubble or as a stray.
func (e *exchange) follow(m chatlog.Message) {
	third := m.Kind == chatlog.Text && len(e.replies) > 0 && speakerKey(m) != speakerKey(e.replies[0])
	switch {
	case m.Unattributed || third:
		e.ended = afterStranger
	case !e.heard.IsZero() && m.At.Sub(e.heard) > longestPause:
		e.ended = cmp.Or(e.ended, afterPause)
	case len(e.replies) > 0 && e.replies[len(e.replies)-1].Whole:
		e.ended = cmp.Or(e.ended, afterReply)
	case m.At.After(e.heard) || e.heard.IsZero():
		// Some products stamp a reply before its prompt, or not at all.
		e.heard = slices.MaxFunc([]time.Time{m.At, e.At}, time.Time.Compare)
	}
	if why := cmp.Or(unreadable[m.Kind], e.ended); why != (reason{}) {
		e.apart = append(e.apart, stray{m, why})
	} else {
		e.replies = append(e.replies, m)
	}
}

func speakerKey(m chatlog.Message) string { return matchKey(m.Speaker) }
