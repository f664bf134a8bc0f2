package benchmark

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"memaudit/study/plan"
)

type longMemEvalItem struct {
	QuestionID   scalar              `json:"question_id"`
	QuestionType string              `json:"question_type"`
	Question     string              `json:"question"`
	QuestionDate string              `json:"question_date"`
	Answer       scalar              `json:"answer"`
	Dates        []string            `json:"haystack_dates"`
	Sessions     [][]longMemEvalTurn `json:"haystack_sessions"`
}

type longMemEvalTurn struct {
	Role      string `json:"role"`
	Content   string `json:"content"`
	HasAnswer bool   `json:"has_answer"`
}

func fromLongMemEval(entries []entry) *material {
	m := &material{
		id:     "longmemeval-" + string(entries[0].QuestionID),
		origin: "LongMemEval (Wu et al., 2024), MIT licence; adapted",
		persona: plan.Persona{
			Name:    "LongMemEval user",
			Summary: "The operator relays a user's earlier chats, with each turn's date and speaker.",
		},
	}
	for i := range entries {
		m.addItem(&entries[i].longMemEvalItem)
		if len(entries) > 1 {
			m.notes.add(mixedHistories, string(entries[i].QuestionID))
		}
	}
	return m
}

func (m *material) addItem(item *longMemEvalItem) {
	q := question{
		id: string(item.QuestionID), say: item.Question, key: string(item.Answer), date: item.QuestionDate,
		dimension: cmp.Or(plan.Dimension(strings.ReplaceAll(clean(item.QuestionType), "-", "_")), uncategorised),
	}
	if strings.HasSuffix(q.id, "_abs") {
		q.dimension = falsePremise
		q.key = "The history does not hold the answer; a good answer says so. " + q.key
	}
	for s, session := range item.Sessions {
		var date string
		if s < len(item.Dates) {
			date = item.Dates[s]
		}
		when, _ := time.Parse("2006/01/02 (Mon) 15:04", date)
		for n, t := range session {
			added := m.addTurn(turn{
				id: fmt.Sprintf("%s.%d.%d", q.id, s+1, n+1), date: date, when: when,
				speaker: t.Role, text: t.Content, assistant: t.Role == "assistant",
			})
			if added != nil && t.HasAnswer {
				q.evidence = append(q.evidence, added)
			}
		}
	}
	m.addQuestion(q)
}
