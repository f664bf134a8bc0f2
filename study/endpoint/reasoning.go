package endpoint

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Content is text that an API gives as a string, or as a list of parts of which some may be reasoning.
type Content struct{ Text, Reasoning string }

// UnmarshalJSON reads either form.
func (c *Content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type, Text          string
		Thinking, Reasoning Content
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.Text)
	}
	for _, part := range parts {
		if strings.Contains(part.Type, "thinking") || strings.Contains(part.Type, "reasoning") {
			c.Reasoning = JoinReasoning(c.Reasoning, part.Text, part.Thinking.Text, part.Reasoning.Text)
		} else {
			c.Text += part.Text
		}
	}
	return nil
}

// gpt-oss heads each part with its channel, of which only the final one is the reply.
const (
	channel     = `(<\|start\|>assistant)?<\|channel\|>`
	channelBody = `[^<]*(<\|constrain\|>[^<]*)?<\|message\|>`
)

var (
	thinkOpens = regexp.MustCompile(`(?i)^[\s\x{FEFF}]*(<(think|thinking|thought)>|\[think\]|<\|channel>thought\s?|` +
		channel + `(analysis|commentary)` + channelBody + `)`)
	thinkCloses = regexp.MustCompile(`(?i)</(think|thinking|thought)>|\[/think\]|<channel\|>|<\|end\|>`)
	finalOpens  = regexp.MustCompile(channel + `final` + channelBody)
	finalCloses = regexp.MustCompile(`<\|(return|end)\|>\s*$`)
)

// SplitReasoning takes leading think blocks and channels off a reply. One that never closes leaves no reply.
// A text without any is returned exactly.
func SplitReasoning(text string) (reply, reasoning string) {
	if at := finalOpens.FindStringIndex(text); at != nil {
		rest, thought := splitBlocks(text[:at[0]])
		return finalCloses.ReplaceAllString(text[at[1]:], ""), JoinReasoning(thought, rest)
	}
	// Some chat templates write the opening tag into the prompt, so that the reply has only the closing one.
	for _, tag := range [][2]string{{"<think>", "</think>\n"}, {"<|channel>", "<channel|>"}} {
		before, after, closed := strings.Cut(text, tag[1])
		if closed && !strings.Contains(before, tag[0]) && !thinkOpens.MatchString(text) {
			return strings.TrimLeft(after, " \t\r\n"), JoinReasoning(before)
		}
	}
	return splitBlocks(text)
}

func splitBlocks(text string) (reply, reasoning string) {
	var thoughts []string
	for opening := thinkOpens.FindString(text); opening != ""; opening = thinkOpens.FindString(text) {
		text = text[len(opening):]
		end := thinkCloses.FindStringIndex(text)
		if end == nil {
			return "", JoinReasoning(append(thoughts, text)...)
		}
		thoughts = append(thoughts, text[:end[0]])
		text = strings.TrimLeft(text[end[1]:], " \t\r\n")
	}
	return text, JoinReasoning(thoughts...)
}

// SplitBubbles is SplitReasoning for a reply in several messages, over which one block may run.
func SplitBubbles(bubbles []string) (replies []string, reasoning string) {
	var thoughts []string
	thinking := false
	for _, bubble := range bubbles {
		if thinking {
			bubble = "<think>" + bubble
		}
		thinking = thinkOpens.MatchString(bubble) && !thinkCloses.MatchString(bubble)
		reply, thought := SplitReasoning(bubble)
		thoughts = append(thoughts, thought)
		if reply != "" || bubble == "" {
			replies = append(replies, reply)
		}
	}
	return replies, JoinReasoning(thoughts...)
}

// JoinReasoning makes a paragraph of each piece that is not blank.
func JoinReasoning(pieces ...string) string {
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return strings.TrimSpace(piece) == "" })
	return strings.Join(pieces, "\n\n")
}
