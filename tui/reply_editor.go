package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/audit/capture"
)

// replyEditor builds a reply from pastes and keys. A terminal without bracketed
// paste delivers a paste as key presses, so every letter, Enter and Tab is text.
type replyEditor struct {
	draft capture.Draft
	// typed is set while keys go on the end of the last bubble.
	typed, afterReturn bool
}

// keyResult is what a key did to a reply.
type keyResult int

const (
	keyIgnored keyResult = iota
	keyEdited
	// keyStray is white space after a paste, which would have begun an empty bubble.
	keyStray
)

// Terminals send CR for a newline.
var pastedNewlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func pastedText(paste tea.PasteMsg) string { return pastedNewlines.Replace(paste.Content) }

func (r *replyEditor) appendBubble(bubble []byte, method capture.Method) error {
	if err := r.draft.Add(bubble, method); err != nil {
		return err
	}
	r.typed = false
	return nil
}

func (r *replyEditor) dropBubble() {
	r.draft.Bubbles, r.typed = r.draft.Bubbles[:len(r.draft.Bubbles)-1], false
}

func (r *replyEditor) takeKey(key tea.KeyPressMsg) keyResult {
	text, afterReturn := key.Text, r.afterReturn
	r.afterReturn = key.Code == tea.KeyEnter
	switch key.String() {
	case "enter":
		text = "\n"
	case "ctrl+j":
		if !afterReturn {
			text = "\n"
		}
	case "tab":
		text = "\t"
	case "backspace":
		if r.typed {
			r.deleteCharacter()
			return keyEdited
		}
	}
	if text == "" {
		return keyIgnored
	}
	if !r.typed && r.draft.HasReply() && strings.TrimSpace(text) == "" {
		return keyStray
	}
	if !r.typed {
		r.draft.Bubbles, r.draft.Method, r.typed = append(r.draft.Bubbles, nil), capture.Pasted, true
	}
	last := &r.draft.Bubbles[len(r.draft.Bubbles)-1]
	*last = append(*last, text...)
	return keyEdited
}

func (r *replyEditor) deleteCharacter() {
	last := &r.draft.Bubbles[len(r.draft.Bubbles)-1]
	_, size := utf8.DecodeLastRune(*last)
	// Clipped, so that the next key does not write into a draft that is being saved.
	*last = slices.Clip((*last)[:len(*last)-size])
	if len(*last) == 0 {
		r.dropBubble()
	}
}
