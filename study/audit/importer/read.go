// Package importer records responses from chat exports, through the same
// operation as a response that was pasted by hand.
package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Options say what to import, and how.
type Options struct {
	Run   string
	Files []string
	chatlog.Options
	// MissingAsNE logs an item that the chat skips, instead of stopping at it.
	MissingAsNE bool
	// KeepStored goes on past responses that contradict the study's, and leaves those as they are.
	KeepStored bool
	// AttestNoRetries is the operator's word, for formats that would not show a retry.
	AttestNoRetries bool
	// NewChat is the operator's word that the first new item opened a new chat, for formats that would not show it.
	NewChat bool
}

// Chat is as much of some exports as concerns one run. The rest, which may hold
// anything that the account ever said, is dropped as it is read.
type Chat struct {
	options   Options
	lockedAt  time.Time
	read      []chatlog.Summary
	matching  int
	exchanges []exchange
	// account holds the messages that were read, and those of them that belong to no exchange.
	account Account
	// places finds an exchange that another file holds too.
	places map[sending]int
}

// sending tells exchanges apart. nth counts like messages, since a stamp may be as coarse as a minute.
type sending struct {
	at   int64
	text string
	nth  int
}

var typography = strings.NewReplacer("‘", "'", "’", "'", "‚", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "--", "-")

// plain undoes what keyboards and chat apps do to a message on its way.
func plain(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
	return strings.Join(strings.Fields(typography.Replace(text)), " ")
}

// matchKey also lets the last full stop go, which people leave out on a phone.
func matchKey(text string) string { return strings.ToLower(strings.TrimSuffix(plain(text), ".")) }

// scriptOf finds a run's items by their wording, in any version of the plan.
func scriptOf(run *audit.Run) map[string][]string {
	script := map[string][]string{}
	add := func(id, say string) {
		if key := matchKey(say); run.Step(id) != nil && !slices.Contains(script[key], id) {
			script[key] = append(script[key], id)
		}
	}
	for _, item := range run.Script.Items {
		add(item.ID, item.Say)
	}
	for _, version := range run.Protocol.Versions {
		for _, battery := range version.Plan.Batteries {
			if battery.ID != run.Script.Battery.ID {
				continue
			}
			for _, fact := range battery.Facts {
				add(fact.ID, fact.Say)
			}
			for _, probe := range battery.Probes {
				add(probe.ID, probe.Say)
			}
		}
	}
	return script
}

// Read reads the exports, and writes nothing.
func Read(s *study.Study, options Options) (*Chat, error) {
	run, err := study.Query(s, func(v *study.View) (*audit.Run, error) { return v.Run(options.Run) })
	if err != nil {
		return nil, err
	}
	chat, script, longest := &Chat{options: options, lockedAt: run.Protocol.Versions[0].At}, scriptOf(run), 0
	chat.account.Skipped, chat.places = map[Skip]int{}, map[sending]int{}
	for key := range script {
		longest = max(longest, len(key))
	}
	// Normalising every message of a large archive would take longer than reading it.
	scripted := func(m chatlog.Message) bool {
		return m.Kind == chatlog.Text && m.Role != chatlog.Companion && len(m.Text) <= 4*longest && script[matchKey(m.Text)] != nil
	}
	for i, path := range options.Files {
		share := 1 / float64(len(options.Files))
		reading := options.Options
		reading.Progress = study.Progress(options.Progress).Part(float64(i)*share, float64(i+1)*share)
		summary, err := chatlog.Read(path, reading, func(c *chatlog.Conversation) error { return chat.add(path, c, scripted) })
		if err != nil {
			return nil, err
		}
		chat.read = append(chat.read, summary)
	}
	if chat.matching == 0 {
		return nil, refuse.Because("no message in %s is one of the script of %s", words.List(options.Files),
			run.ID).Of(refuse.ChatUnrelated).
			Hint("check that this is the export of that run's account, and that it was read as the right format (%s; --format chooses another)",
				chat.read[0].Format)
	}
	slices.SortStableFunc(chat.exchanges, func(a, b exchange) int { return a.At.Compare(b.At) })
	return chat, nil
}

func (chat *Chat) add(path string, c *chatlog.Conversation, scripted func(chatlog.Message) bool) error {
	// Where a format only names its speakers, the operator is whoever sends the script.
	sent := map[string]int{}
	for _, message := range c.Messages {
		if scripted(message) {
			sent[speakerKey(message)]++
		}
	}
	if len(sent) == 0 {
		return nil
	}
	if c.Timeless {
		return refuse.Because("%s carries the time of its export on every message, so it is no evidence of any delay",
			path).Of(refuse.ChatUndated).
			Hint("use another export, or record each response with `memaudit record --sent-at TIME`")
	}
	operator := slices.MaxFunc(slices.Sorted(maps.Keys(sent)), func(a, b string) int { return cmp.Compare(sent[a], sent[b]) })
	var exchanges []exchange
	var above []string
	var greeting []chatlog.Message
	for _, message := range c.Messages {
		named := message.Role == chatlog.Unknown && !message.Unattributed && speakerKey(message) == operator
		switch byOperator := message.Role == chatlog.User || named; {
		case !message.Kind.IsTurn():
			chat.account.skip(skipOfKind[message.Kind], 1)
		case byOperator && message.At.IsZero() && scripted(message):
			return refuse.Because("%s gives no time for the message %q", path, excerpt(message.Text)).Of(refuse.ChatUndated).
				Hint("record that response with `memaudit record --sent-at TIME`")
		case byOperator:
			if n := len(exchanges); n > 0 && message.At.IsZero() {
				message.At = exchanges[n-1].At
			}
			exchanges = append(exchanges, exchange{Message: message, format: c.Format, above: above})
			if scripted(message) {
				above = append(above, matchKey(message.Text))
			}
		case len(exchanges) == 0:
			chat.account.skip(SkipGreeting, 1)
			greeting = append(greeting, message)
		default:
			exchanges[len(exchanges)-1].follow(message)
		}
	}
	exchanges[0].greeting, exchanges[len(exchanges)-1].last = greeting, true
	// A conversation that met the script only before the lock is not the audit's, whatever it said since.
	if !slices.ContainsFunc(exchanges, func(e exchange) bool { return !e.before(chat.lockedAt) && scripted(e.Message) }) {
		exchanges = slices.DeleteFunc(exchanges, func(e exchange) bool {
			if !e.before(chat.lockedAt) {
				chat.account.skip(SkipOldChat, e.size())
			}
			return !e.before(chat.lockedAt)
		})
	}
	chat.matching++
	chat.account.Messages += len(c.Messages)
	chat.merge(exchanges)
	return nil
}

// merge keeps the fuller copy of an exchange that two files both hold.
func (chat *Chat) merge(exchanges []exchange) {
	seen := map[sending]int{}
	for _, e := range exchanges {
		like := sending{at: e.At.UnixMicro(), text: e.Text}
		seen[like]++
		key := sending{like.at, like.text, seen[like]}
		at, held := chat.places[key]
		if !held {
			chat.places[key] = len(chat.exchanges)
			chat.exchanges = append(chat.exchanges, e)
			continue
		}
		if known := chat.exchanges[at]; known.last && e.size() >= known.size() {
			chat.exchanges[at], e = e, known
		}
		chat.account.skip(SkipDuplicate, e.size())
	}
}

func excerpt(text string) string {
	const longest = 120
	return words.Shortened(plain(text), longest)
}
