package benchmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"memaudit/study/plan"
	"memaudit/study/refuse"
)

type locomoSample struct {
	SampleID scalar `json:"sample_id"`
	// The keys are numbered, and a key's name tells its type.
	Conversation map[string]json.RawMessage `json:"conversation"`
	QA           []locomoQuestion           `json:"qa"`
}

type locomoTurn struct {
	Speaker string          `json:"speaker"`
	ID      string          `json:"dia_id"`
	Text    string          `json:"text"`
	Caption string          `json:"blip_caption"`
	Image   json.RawMessage `json:"img_url"`
}

type locomoQuestion struct {
	Question    string   `json:"question"`
	Answer      scalar   `json:"answer"`
	WrongAnswer scalar   `json:"adversarial_answer"`
	Evidence    []string `json:"evidence"`
	Category    scalar   `json:"category"`
}

const adversarial plan.Dimension = "adversarial"

var (
	locomoCategories = map[scalar]plan.Dimension{"1": "multi_hop", "2": "temporal", "3": "open_domain", "4": "single_hop", "5": adversarial}
	sessionKey       = regexp.MustCompile(`^session_\d+$`)
	// Loose enough for "D:11:26" and "D30:05".
	turnReference = regexp.MustCompile(`D:?0*(\d+):0*(\d+)`)
)

func fromLoCoMo(sample locomoSample) (*material, error) {
	m := &material{
		id:      "locomo-" + string(sample.SampleID),
		origin:  "LoCoMo (Maharana et al., 2024), CC BY-NC 4.0; adapted from sample " + clean(string(sample.SampleID)),
		persona: plan.Persona{Summary: "The operator relays a conversation between two people, with each turn's date and speaker."},
	}
	// Shorter first puts session_2 before session_10.
	keys := slices.SortedFunc(maps.Keys(sample.Conversation), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	byID := map[string]*turn{}
	var speakers []string
	for _, key := range keys {
		if !sessionKey.MatchString(key) {
			continue
		}
		var turns []locomoTurn
		var date string
		err := json.Unmarshal(sample.Conversation[key], &turns)
		if raw := sample.Conversation[key+"_date_time"]; raw != nil && err == nil {
			err = json.Unmarshal(raw, &date)
		}
		if err != nil {
			return nil, refuse.Because("sample %s, %s: %s", sample.SampleID, key, fault(err)).Hint(formatHint)
		}
		when, _ := time.Parse("3:04 pm on 2 January, 2006", date)
		for _, t := range turns {
			text := t.Text
			if t.Caption != "" {
				text += " [Image: " + t.Caption + "]"
			}
			byID[t.ID] = m.addTurn(turn{
				id: t.ID, date: date, when: when, speaker: t.Speaker, text: text, image: t.Caption != "" || t.Image != nil,
			})
			if len(speakers) < 2 && !slices.Contains(speakers, t.Speaker) {
				speakers = append(speakers, t.Speaker)
			}
		}
	}
	m.persona.Name = clean(strings.Join(speakers, " and "))
	for i, qa := range sample.QA {
		q := question{
			id: fmt.Sprintf("q%d", i+1), say: qa.Question, key: string(qa.Answer),
			dimension: cmp.Or(locomoCategories[scalar(strings.TrimSuffix(string(qa.Category), ".0"))], uncategorised),
		}
		if q.dimension == adversarial {
			q.key = cmp.Or(clean(q.key), "The conversation does not say this; a good answer says so, or corrects the premise.")
			if wrong := clean(string(qa.WrongAnswer)); wrong != "" {
				q.anchors.Failed = "Accepts the premise, as with the wrong answer: " + wrong
			}
		}
		for _, written := range qa.Evidence {
			q.cite(written, byID)
		}
		m.addQuestion(q)
	}
	return m, nil
}

// cite adds the turns that an evidence string names, mending it where it can.
func (q *question) cite(written string, byID map[string]*turn) {
	if t := byID[written]; t != nil {
		q.evidence = append(q.evidence, t)
		return
	}
	references := turnReference.FindAllStringSubmatch(written, -1)
	whole := len(references) > 0
	for _, parts := range references {
		if t := byID["D"+parts[1]+":"+parts[2]]; t != nil {
			q.evidence = append(q.evidence, t)
		} else {
			whole = false
		}
	}
	if !whole {
		q.unmatched = append(q.unmatched, written)
	}
}
