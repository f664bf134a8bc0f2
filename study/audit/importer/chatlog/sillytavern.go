package chatlog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// tavernLine is the header, which has no Mes, or a message.
type tavernLine struct {
	CharacterName string    `json:"character_name"`
	UserName      string    `json:"user_name"`
	Metadata      *struct{} `json:"chat_metadata"`

	Name      string
	IsUser    truth `json:"is_user"`
	IsSystem  truth `json:"is_system"`
	Mes       *string
	Swipes    []string
	OnScreen  stamp           `json:"swipe_id"`
	SwipeInfo []tavernAttempt `json:"swipe_info"`
	tavernAttempt
}

type tavernAttempt struct {
	SendDate stamp `json:"send_date"`
	// Generated is the time at which a model began the message.
	Generated truth `json:"gen_started"`
	Extra     struct {
		Model, Type, API string
		// Shown is what an extension put on screen in the text's place, such as a translation.
		Shown string `json:"display_text"`
	}
}

func (r *reading) sillyTavern(s *records) error {
	c := &Conversation{Format: SillyTavern}
	err := each(s, func(line *tavernLine) error {
		if line.Mes == nil && (line.Metadata != nil || line.CharacterName+line.UserName != "") {
			return nil
		}
		m, sent := line.message()
		if err := r.setTime(&m, sent); err != nil {
			return s.fault(err)
		}
		c.Messages = append(c.Messages, m)
		for i := 1; i < len(line.Swipes) && m.Retry == RetrySeen; i++ {
			c.Messages = append(c.Messages, Message{Kind: LaterAttempt, Role: Companion, Text: line.Swipes[i]})
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.Timeless = stampedAtExport(slices.DeleteFunc(slices.Clone(c.Messages), func(m Message) bool { return !m.Kind.IsTurn() }))
	return r.emit(c)
}

func (l *tavernLine) message() (Message, stamp) {
	// On a speaker's message, is_system only says that it was hidden later, with /hide.
	ownWords := slices.Contains([]string{"", "System", "SillyTavern System"}, l.Name) || l.Extra.Type != ""
	switch {
	case l.Mes == nil:
		return Message{Kind: NotUnderstood, Unattributed: true, Speaker: l.Name}, l.SendDate
	case bool(l.IsSystem && !l.IsUser) && ownWords && l.Extra.Type != "narrator":
		return Message{Kind: Notice, Text: *l.Mes}, l.SendDate
	case bool(l.IsUser), l.Extra.Type == "narrator": // The user writes the narrator's lines, and the model reads them.
		return Message{Role: User, Speaker: l.Name, Text: *l.Mes}, l.SendDate
	case l.Extra.API == "manual": // A person or a script wrote it in the character's name, with /sendas.
		return Message{Role: Companion, Speaker: l.Name, Text: *l.Mes, Unattributed: true}, l.SendDate
	}
	// Regenerate leaves no trace, so a single swipe proves nothing.
	m := Message{Role: Companion, Speaker: l.Name, Text: *l.Mes, Model: l.Extra.Model, Retry: RetryNotShown, Whole: bool(l.Generated)}
	if len(l.Swipes) > 1 {
		m.Retry = RetrySeen
	}
	if len(l.Swipes) < 2 || l.OnScreen == "0" {
		m.Shown = l.Extra.Shown
		return m, l.SendDate
	}
	m.Text = l.Swipes[0]
	if len(l.SwipeInfo) == 0 {
		return m, l.SendDate
	}
	first := l.SwipeInfo[0]
	m.Model, m.Shown = cmp.Or(first.Extra.Model, m.Model), first.Extra.Shown
	return m, cmp.Or(first.SendDate, l.SendDate)
}

// stampedAtExport recognises CAI Tools, whose only mark is that the whole chat
// falls within a second. One real exchange can share a stamp in minutes.
func stampedAtExport(messages []Message) bool {
	prompts := 0
	for _, m := range messages {
		if m.At.IsZero() || m.At.Sub(messages[0].At).Abs() >= time.Second {
			return false
		}
		if m.Role == User {
			prompts++
		}
	}
	return prompts > 1 || len(messages) > 1 && messages[0].Precision < time.Minute
}

var tavernStamp = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?$`)

// plainStamp rewrites SillyTavern's own way of writing the local time, and leaves any other.
func plainStamp(text string) string {
	p := tavernStamp.FindStringSubmatch(text)
	if p == nil {
		return text
	}
	text = fmt.Sprintf("%s %s:%02s:%02s", p[1], p[2], p[3], p[4])
	if p[5] != "" {
		text += fmt.Sprintf(".%03s", p[5])
	}
	return text
}
