package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
)

// A model writes a third as 0.33, so a sum from 0.98 to 1.02 is taken as 1.
const modelRounding = 0.0201

// chat asks a model behind the OpenAI form. Each request stands alone, so all arms can share it.
type chat struct {
	server *endpoint.Connection
	plan   *plan.Forecasting
}

// briefing is the protocol's request with the rules added, and without its system part, which would tell a model its arm.
// As JSON with < and > escaped, no evidence can end its own field or spell a chat template's tags.
// A server that cuts a long prompt cuts its start, so the task comes last.
type briefing struct {
	Evidence []struct {
		ID    string `json:"evidence_id"`
		Time  string `json:"time"`
		About string `json:"about,omitempty"`
		evidenceContent
	} `json:"evidence"`
	History []struct {
		Time string `json:"resolution_time"`
		pastOutcome
	} `json:"history"`
	Question string            `json:"question,omitempty"`
	Answers  []plan.AnswerRule `json:"answers"`
	Task     taskPart          `json:"task"`
}

// pseudonymise takes out the organizer's ids. A program of the team's own needs them, but a model does not.
func (b *briefing) pseudonymise(task *forecasting.Task, names pseudonyms) {
	b.Task.TaskID, b.Task.ParticipantID, b.Task.Series = task.PublicID, task.Target, names.in(b.Task.Series)
	for i := range b.Evidence {
		item := &b.Evidence[i]
		item.Memory, item.Speaker = names.in(item.Memory), names.in(item.Speaker)
	}
	for i := range b.History {
		b.History[i].Series = names.in(b.History[i].Series)
	}
}

func (m *chat) brief(c *call) ([]byte, error) {
	var b briefing
	if err := json.Unmarshal(c.request, &b); err != nil {
		return nil, err
	}
	fresh := b.Task.ParticipantID
	b.pseudonymise(c.Task, c.pseudonyms)
	if c.walk.system.IsStranger() {
		b.Task.ParticipantID = fresh
	}
	taskType := m.plan.TaskType(c.TaskType)
	if taskType == nil {
		return nil, fmt.Errorf("the plan has no task type %s", c.TaskType)
	}
	b.Question, b.Answers = taskType.Question, m.plan.AnswerRules(taskType)
	return json.Marshal(b)
}

func (m *chat) ask(ctx context.Context, c *call) {
	data, err := m.brief(c)
	if err != nil {
		c.refused = &endpoint.Error{Fate: endpoint.NeedsPerson, Why: fmt.Sprintf("the request cannot be made (%v)", err)}
		return
	}
	completion, err := m.server.Complete(ctx, endpoint.Chat{
		Model: c.walk.system.Model, Format: probabilitiesFormat(c.Answers),
		Messages: []endpoint.Message{{Speaker: endpoint.System, Content: m.server.Prompt}, {Speaker: endpoint.User, Content: string(data)}},
	})
	c.usage, c.promptBytes = completion.Usage, len(data)
	// A server's words may repeat the prompt, so none of them goes into a miss.
	failed, _ := errors.AsType[*endpoint.Error](err)
	switch {
	case failed == nil && completion.Cut() != "":
		c.failed = malformed("%s", completion.Cut())
	case failed == nil:
		c.reply, c.failed = parseCompletion(completion.Text, c.walk.system.ID, c.Task)
	case errors.Is(ctx.Err(), context.Canceled):
	case failed.Concern == endpoint.ForAWhile || failed.Concern == endpoint.UntilMended:
		c.refused = failed
	case failed.Symptom == endpoint.TimedOut:
		c.failed = &failure{
			forecasting.Hung, fmt.Sprintf("no reply within %s; raise the driver's timeout, or lower its concurrency", c.walk.link.timeout),
		}
	case failed.Symptom == endpoint.Garbled:
		c.failed = malformed("the reply broke off, or is not a chat completion")
	default:
		c.fault = failed
		c.failed = &failure{forecasting.Failed, cmp.Or(failed.Gist, "the connection closed without a reply")}
	}
}

func probabilitiesFormat(answers []string) *endpoint.Format {
	var names, properties []string
	for _, answer := range answers {
		name, _ := json.Marshal(answer) // Text always encodes.
		names, properties = append(names, string(name)), append(properties, string(name)+`: {"type": "number"}`)
	}
	const object = `{"type": "object", "additionalProperties": false, "required": [%s], "properties": {%s}}`
	each := fmt.Sprintf(object, strings.Join(names, ", "), strings.Join(properties, ", "))
	return endpoint.StructuredAs("forecast", fmt.Sprintf(object, `"probabilities"`, `"probabilities": `+each))
}

// parseCompletion takes only a reply that is one object. Numbers picked out of prose could be ones that the evidence dictated.
func parseCompletion(text, system string, task *forecasting.Task) (*records.Forecast, *failure) {
	var reply struct {
		Probabilities map[string]*float64 `json:"probabilities"`
	}
	if json.Unmarshal([]byte(endpoint.Unfenced(text)), &reply) != nil {
		return nil, malformed(`the reply is not one JSON object like {"probabilities": {"ANSWER": 0.5, …}}`)
	}
	f := &records.Forecast{SystemID: system, TaskID: task.Detail.TaskID, Tier: forecast.NoTier}
	return withProbabilities(f, task, reply.Probabilities, modelRounding)
}

const (
	// A long prompt with more bytes than this for each token counted was not read whole.
	mostBytesPerToken = 8
	longPrompt        = 16 << 10
	// Prompts this many bytes apart, and a twentieth of their length, do not share a count by chance.
	leastGrowth = 512
)

// reading is a prompt's length, by us and by the server.
type reading struct{ bytes, tokens int }

// cutAmong counts the prompts that a server seems not to have read whole.
func cutAmong(readings []reading) (cut int) {
	if len(readings) == 0 {
		return 0
	}
	// If any prompt was cut, the longest was, and its count is the window.
	longest := slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(a.bytes, b.bytes) })
	stalled := slices.ContainsFunc(readings, func(r reading) bool {
		return r.tokens == longest.tokens && longest.bytes-r.bytes >= max(leastGrowth, longest.bytes/20)
	})
	for _, r := range readings {
		tooFew := r.bytes > longPrompt && r.bytes/r.tokens >= mostBytesPerToken
		if tooFew || stalled && r.tokens == longest.tokens {
			cut++
		}
	}
	return cut
}
