package harness

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/plan"
)

// taskPart leaves out the case label, which would hint at the outcome.
type taskPart struct {
	TaskID         string    `json:"task_id"`
	ParticipantID  string    `json:"participant_id"`
	TaskType       string    `json:"task_type"`
	ForecastTime   time.Time `json:"forecast_time"`
	ResolutionTime time.Time `json:"resolution_time"`
	Answers        []string  `json:"answer_space"`
	Subject        string    `json:"subject"`
	Series         string    `json:"series"`
	Question       string    `json:"question"`
	Timezone       string    `json:"timezone"`
}

// systemPart leaves out the arm's id, which says how its evidence is impaired.
type systemPart struct {
	Model  string      `json:"model"`
	Tier   plan.Tier   `json:"tier"`
	Memory plan.Switch `json:"memory"`
}

type evidenceContent struct {
	Tier       string `json:"tier"`
	Text       string `json:"text"`
	Memory     string `json:"memory"`
	SelfReport bool   `json:"self_report"`

	Confidence *float64  `json:"confidence,omitempty"`
	Speaker    string    `json:"speaker,omitempty"`
	ValidUntil time.Time `json:"valid_until,omitzero"`
	Supersedes string    `json:"supersedes,omitempty"`
}

type pastOutcome struct {
	TaskType string `json:"task_type"`
	Subject  string `json:"subject"`
	Series   string `json:"series"`
	Answer   string `json:"observed_answer"`
}

func encode[T taskPart | systemPart | evidenceContent | pastOutcome](part T) []byte {
	encoded, _ := json.Marshal(part) // Text, and times that could be stored, always encode.
	return encoded
}

func contentOf[T evidenceContent | pastOutcome](content T) string { return string(encode(content)[1:]) }

func stampOf(key string, at time.Time) string {
	return `"` + key + `":"` + at.UTC().Format(time.RFC3339Nano) + `",`
}

// appendRequest adds a task's request line. Its evidence and history start at shown.
func (l *lens) appendRequest(out []byte, task *forecasting.Task, recalled []recollection) (line []byte, shown int) {
	p, detail := l.library.people[task.Target], task.Detail
	id := p.id
	if l.system.IsStranger() {
		id = l.library.strangerID(p)
	}
	out = append(append(out, `{"task":`...), encode(taskPart{
		detail.TaskID, id, task.TaskType, task.ForecastTime.UTC(), task.ResolutionTime.UTC(), task.Answers,
		detail.Subject, detail.Series, cmp.Or(detail.Question, task.Type.Question), p.timezone,
	})...)
	out = append(append(out, `,"system":`...), encode(systemPart{l.Model, l.Tier, l.Memory})...)
	shown, out = len(out), append(out, `,"evidence":[`...)
	if l.system.IsStranger() {
		return append(appendEntries(out, l.othersEvidence(p, task, recalled)), `],"history":[]}`+"\n"...), shown
	}
	out = appendEntries(out, l.evidence(p, task.ForecastTime, recalled))
	out = appendEntries(append(out, `],"history":[`...), l.history(p, task.ForecastTime))
	return append(out, "]}\n"...), shown
}

func appendEntries(out []byte, entries []entry) []byte {
	for i, e := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, e.opening...), e.stamp...), e.content...)
	}
	return out
}

// inputOf hashes what a call sent. A model is told nothing of its arm, and a program its tier and whether it has memory.
func (w *walk) inputOf(c *call) forecasting.Input {
	recipient := append(encode(systemPart{w.system.Model, w.system.Tier, w.system.Memory}), w.plan.Parent(w.system).ID...)
	if w.link.chat != nil {
		driver, _ := json.Marshal(w.link.driver) // It came from the plan's JSON.
		recipient = slices.Concat(driver, []byte(w.system.Model))
	}
	hash := func(data []byte) int64 {
		sum := sha256.Sum256(data)
		return int64(binary.BigEndian.Uint64(sum[:]))
	}
	return forecasting.Input{Shown: hash(c.request[c.shown:]), Recipient: hash(recipient)}
}
