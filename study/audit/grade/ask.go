package grade

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
)

// question is a reviewer's card, without its code. As JSON, no response can end its own field and pose as another.
type question struct {
	// Instructions is for a command; a model gets them as its system message.
	Instructions string         `json:"instructions,omitempty"`
	Dimension    plan.Dimension `json:"dimension"`
	Channel      plan.Channel   `json:"channel"`
	review.History
	Facts    []string     `json:"facts"`
	Prompt   string       `json:"prompt"`
	Key      string       `json:"key"`
	Anchors  plan.Anchors `json:"anchors"`
	Response string       `json:"response"`
}

var verdictFormat = endpoint.StructuredAs("verdict", `{"type": "object", "additionalProperties": false, "required": ["reason", "mark"],
	"properties": {"reason": {"type": "string"}, "mark": {"type": "integer", "enum": [0, 1, 2]}}}`)

// outsider is a grader that runs outside this program: a model or a command.
type outsider struct{ *endpoint.Connection }

func (o outsider) ask(ctx context.Context, card *review.Blinded) (Verdict, error) {
	q := question{
		Dimension: card.Dimension, Channel: card.Channel, History: card.History, Facts: card.Facts,
		Prompt: card.Prompt, Key: card.Key, Anchors: card.Anchors, Response: card.Response,
	}
	send := o.askModel
	if o.Kind == endpoint.Command {
		send = o.askCommand
	}
	answer, err := send(ctx, q)
	if err != nil {
		return Verdict{}, err
	}
	return o.read(answer)
}

func (o outsider) askCommand(ctx context.Context, q question) (string, error) {
	q.Instructions = o.Prompt
	output, err := o.Run(ctx, q)
	return string(output), err
}

func (o outsider) askModel(ctx context.Context, q question) (string, error) {
	var data strings.Builder
	// The escaping of < and > stays on: it keeps a response from spelling a chat template's own tags.
	if err := json.NewEncoder(&data).Encode(q); err != nil {
		return "", err
	}
	completion, err := o.Complete(ctx, endpoint.Chat{
		Model: o.Model, Format: verdictFormat,
		Messages: []endpoint.Message{{Speaker: endpoint.System, Content: o.Prompt}, {Speaker: endpoint.User, Content: data.String()}},
	})
	if err == nil && completion.Cut() != "" {
		err = &endpoint.Error{Symptom: endpoint.Garbled, Why: completion.Cut()}
	}
	return completion.Text, err
}

// read takes only an answer that is one object. A mark picked out of prose could be one that the response dictated.
func (o outsider) read(answer string) (Verdict, error) {
	var given struct {
		Mark   json.Number `json:"mark"`
		Reason string      `json:"reason"`
		Note   string      `json:"note"`
	}
	err := json.Unmarshal([]byte(endpoint.Unfenced(answer)), &given)
	mark := rubric.Mark(strings.TrimSuffix(given.Mark.String(), ".0"))
	if err != nil || !mark.IsNumber() {
		why := `the answer is not one JSON object with a "mark" of 0, 1 or 2: ` + cmp.Or(o.Keys.Excerpt(answer), "it is empty")
		return Verdict{}, &endpoint.Error{Symptom: endpoint.Garbled, Why: why}
	}
	return Verdict{mark, o.Keys.Excerpt(cmp.Or(given.Reason, given.Note))}, nil
}
