package chatlog

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// caiRecord is a page of turns, or one turn.
type caiRecord struct {
	Turns []caiTurn
	caiTurn
}

type caiTurn struct {
	Key struct {
		Chat string `json:"chat_id"`
	} `json:"turn_key"`
	CreateTime stamp `json:"create_time"`
	Author     struct {
		Name    string
		IsHuman bool `json:"is_human"`
	}
	Candidates []struct {
		CreateTime stamp  `json:"create_time"`
		Text       string `json:"raw_content"`
		// Base names the candidate of which this one is an edit.
		Base string `json:"base_candidate_id"`
	}
}

// timedTurn is a turn's messages, and when the turn began.
type timedTurn struct {
	at       time.Time
	messages []Message
}

func (r *reading) characterAI(s *records) error {
	var chats []string
	turns := map[string][]timedTurn{}
	err := each(s, func(record *caiRecord) error {
		for i, turn := range append(record.Turns, record.caiTurn) {
			if len(turn.Candidates) == 0 && turn.CreateTime == "" && turn.Author.Name == "" && !turn.Author.IsHuman {
				continue
			}
			timed, err := r.caiMessages(turn)
			if err != nil {
				return s.fault(fmt.Errorf("turn %d: %w", i+1, err))
			}
			chat := turn.Key.Chat
			if turns[chat] == nil {
				chats = append(chats, chat)
			}
			turns[chat] = append(turns[chat], timed)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(chats) == 0 {
		return errNotAChat
	}
	for _, chat := range chats {
		if err := r.emit(caiConversation(turns[chat])); err != nil {
			return err
		}
	}
	return nil
}

func caiConversation(turns []timedTurn) *Conversation {
	if !slices.ContainsFunc(turns, func(t timedTurn) bool { return t.at.IsZero() }) {
		// The service lists the newest first; reversing keeps ties in order.
		if turns[0].at.After(turns[len(turns)-1].at) {
			slices.Reverse(turns)
		}
		slices.SortStableFunc(turns, func(a, b timedTurn) int { return a.at.Compare(b.at) })
	}
	c := &Conversation{Format: CharacterAI}
	for _, turn := range turns {
		c.Messages = append(c.Messages, turn.messages...)
	}
	return c
}

// caiMessages gives each version of a prompt, or each attempt at a reply, the first one first.
// The primary candidate is only the one that the user kept.
func (r *reading) caiMessages(turn caiTurn) (timedTurn, error) {
	began := Message{Role: Companion, Speaker: turn.Author.Name}
	if turn.Author.IsHuman {
		began.Role = User
	}
	if err := r.setTime(&began, turn.CreateTime); err != nil {
		return timedTurn{}, err
	}
	if len(turn.Candidates) == 0 {
		return timedTurn{began.At, []Message{began}}, nil
	}
	versions := make([]Message, len(turn.Candidates))
	edited := turn.Author.IsHuman && len(versions) > 1
	for i, candidate := range turn.Candidates {
		versions[i] = Message{Role: began.Role, Speaker: began.Speaker, Text: candidate.Text}
		if err := r.setTime(&versions[i], cmp.Or(candidate.CreateTime, turn.CreateTime)); err != nil {
			return timedTurn{}, err
		}
		edited = edited || candidate.Base != ""
	}
	for i := range versions {
		versions[i].Edited = edited
	}
	slices.SortStableFunc(versions, func(a, b Message) int { return a.At.Compare(b.At) })
	if !turn.Author.IsHuman {
		versions[0].Retry = NoRetrySeen
		for i := 1; i < len(versions); i++ {
			versions[0].Retry, versions[i].Kind = RetrySeen, LaterAttempt
		}
	}
	return timedTurn{cmp.Or(began.At, versions[0].At), versions}, nil
}
