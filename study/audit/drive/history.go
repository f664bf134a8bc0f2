package drive

import (
	"fmt"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
)

// history is what a server that remembers nothing is shown before a message.
type history struct {
	messages []endpoint.Message
	// counted is the server's count of the last request that this one extends, or nil.
	counted *storage.Send
}

// historyOf leaves out the first records, which belong to earlier chats.
func historyOf(v *study.View, run *audit.Run, first int) (h history, err error) {
	if driver := run.Product.Sender(); driver.Kind != endpoint.OpenAI || driver.History != endpoint.AllHistory {
		return h, nil
	}
	for _, record := range run.Rows.Records[first:] {
		if !record.Delivered {
			continue
		}
		response, err := v.Response(run.ID, record.Item)
		if err != nil {
			return h, err
		}
		h.messages = append(h.messages, endpoint.Message{Speaker: endpoint.User, Content: response.Prompt},
			endpoint.Message{Speaker: endpoint.Assistant, Content: string(response.Body)})
	}
	if len(h.messages) > 0 {
		h.counted, err = lastCount(v, run, run.Rows.Records[first:])
	}
	return h, err
}

func lastCount(v *study.View, run *audit.Run, chat []*storage.Record) (*storage.Send, error) {
	sends, err := storage.All[storage.Send](v.Reader, storage.Is("run", run.ID))
	sends = slices.DeleteFunc(sends, func(send storage.Send) bool { return send.PromptTokens <= 0 })
	if err != nil || len(sends) == 0 {
		return nil, err
	}
	counted := &sends[len(sends)-1]
	inChat := slices.ContainsFunc(chat, func(record *storage.Record) bool { return record.Item == counted.Item })
	if !inChat || amendedSince(run, counted) {
		return nil, nil
	}
	// A replaced response changes the history, so that its count may fall though nothing is cut.
	replaced, err := storage.Last[storage.Replacement](v.Reader, storage.Is("run", run.ID), storage.After(counted.Op))
	if replaced != nil && !counted.HistoryCut {
		return nil, err
	}
	return counted, err
}

// Ordinary text has about four bytes to a token, so these bound its count from both sides.
const (
	mostBytesPerToken   = 7
	fewestBytesPerToken = 3
)

// weigh gives the count to keep, if the server gave one, and says why the history seems cut, if it does.
func (h history) weigh(text string, answer endpoint.Completion) (count *storage.Send, cut string) {
	size, read := len(text), answer.Usage.Prompt
	for _, message := range h.messages {
		size += len(message.Content)
	}
	switch last := h.counted; {
	case last != nil && last.HistoryCut:
		cut = "the server probably cut the history at an earlier message, and the history has grown since"
	case read <= 0:
	case last != nil && read < last.PromptTokens+leastGrowth(last, size, len(text)):
		cut = fmt.Sprintf("the prompt grew by %d bytes while the server's count went from %d to %d tokens, so it probably cut the history",
			size-last.PromptBytes, last.PromptTokens, read)
	case read*mostBytesPerToken < size:
		cut = fmt.Sprintf("the server counted %d tokens in a prompt of %d bytes, so it probably cut the history", read, size)
	}
	if read <= 0 {
		return nil, cut
	}
	count = &storage.Send{PromptBytes: size, PromptTokens: read, HistoryCut: cut != ""}
	// Reasoning is not sent back, and a count too high for the reply's length hides some.
	written := answer.Usage.Completion - answer.Usage.Details.Reasoning
	if answer.Reasoning == "" && written*fewestBytesPerToken <= len(answer.Text) {
		count.ReplyTokens = max(written, 0)
	}
	return count, cut
}

// leastGrowth is the fewest tokens that the last reply and what followed it can have added.
func leastGrowth(last *storage.Send, size, newest int) int {
	// Read back as a prompt, a reply may take a few tokens fewer than it took to write.
	reply := last.ReplyTokens * 9 / 10
	return max(1, (size-last.PromptBytes)/mostBytesPerToken, reply+newest/mostBytesPerToken)
}
