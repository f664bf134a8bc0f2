package forecasting

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/gowebpki/jcs"
	"github.com/tidwall/gjson"

	"memaudit/storage"
)

// Record is the public part of a forecast: all that may leave the study. Its times and horizon are the task's public ones.
type Record struct {
	SystemID, TaskID, ParticipantID, TaskType, Horizon, EvidenceTier string
	ForecastTime, ResolutionTime, EvidenceCutoffTime                 time.Time

	Abstain       bool
	AnswerSpace   []string
	Probabilities map[string]float64
	// ProbabilitiesJSON is Probabilities as it was sealed.
	ProbabilitiesJSON string
}

// Decode reads a sealed record over the last, and reports whether it is one. Its syntax is left to checkSeal.
func (r *Record) Decode(sealed string) bool {
	if r.Probabilities == nil {
		r.Probabilities = map[string]float64{}
	}
	clear(r.Probabilities)
	*r = Record{AnswerSpace: r.AnswerSpace[:0], Probabilities: r.Probabilities, ProbabilitiesJSON: "null"}
	object := gjson.Parse(sealed)
	for key, value := range object.ForEach {
		if !r.set(key.Str, value) {
			return false
		}
	}
	return object.IsObject() && r.TaskType != ""
}

func (r *Record) set(key string, value gjson.Result) bool {
	var err error
	switch key {
	case "abstain":
		r.Abstain = value.Type == gjson.True
		return value.IsBool()
	case "answer_space":
		for _, answer := range value.ForEach {
			if answer.Type != gjson.String {
				return false
			}
			r.AnswerSpace = append(r.AnswerSpace, answer.Str)
		}
		return value.IsArray()
	case "probabilities":
		for answer, p := range value.ForEach {
			if p.Type != gjson.Number {
				return false
			}
			r.Probabilities[answer.Str] = p.Num
		}
		r.ProbabilitiesJSON = value.Raw
		return value.IsObject()
	case "evidence_cutoff_time":
		r.EvidenceCutoffTime, err = time.Parse(time.RFC3339, value.Str)
	case "forecast_time":
		r.ForecastTime, err = time.Parse(time.RFC3339, value.Str)
	case "resolution_time":
		r.ResolutionTime, err = time.Parse(time.RFC3339, value.Str)
	case "evidence_tier":
		r.EvidenceTier = value.Str
	case "horizon":
		r.Horizon = value.Str
	case "participant_id":
		r.ParticipantID = value.Str
	case "system_id":
		r.SystemID = value.Str
	case "task_id":
		r.TaskID = value.Str
	case "task_type":
		r.TaskType = value.Str
	}
	return err == nil && value.Type == gjson.String
}

// SealOf is the seal of a record in its canonical form.
func SealOf(canonical string) string {
	sum := sha256.Sum256([]byte(canonical))
	return hex.EncodeToString(sum[:])
}

// sealer writes Records in the form of RFC 8785, on one goroutine. The library
// would parse each one again, at 15 s a million; here it spells each number and
// each distinct string, and the keys stand in their sorted order.
type sealer struct {
	quoted   map[string]string
	keyOrder map[*Stratum][]int
	out      []byte
	private  []byte
	err      error
}

func newSealer() *sealer { return &sealer{quoted: map[string]string{}, keyOrder: map[*Stratum][]int{}} }

func (s *sealer) text(text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		s.out = append(append(append(s.out, '"'), text...), '"')
		return
	}
	if _, ok := s.quoted[text]; !ok {
		wrapped, _ := json.Marshal([]string{text}) // Strings always encode.
		canonical, err := jcs.Transform(wrapped)
		if err != nil {
			s.err = err
			return
		}
		s.quoted[text] = string(canonical[1 : len(canonical)-1])
	}
	s.out = append(s.out, s.quoted[text]...)
}

func (s *sealer) key(name string) { s.out = append(append(append(s.out, `,"`...), name...), `":`...) }

func (s *sealer) field(name, value string) {
	s.key(name)
	s.text(value)
}

func (s *sealer) time(name string, at time.Time) {
	s.key(name)
	s.out = append(at.UTC().AppendFormat(append(s.out, '"'), time.RFC3339Nano), '"')
}

func (s *sealer) canonical(f *checked) (string, error) {
	task := f.task
	s.out = append(s.out[:0], '{')
	if f.Abstain {
		s.out = append(s.out, `"abstain":true,`...)
	}
	s.out = append(s.out, `"answer_space":[`...)
	for _, answer := range task.Answers {
		s.text(answer)
		s.out = append(s.out, ',')
	}
	s.out[len(s.out)-1] = ']'
	s.time("evidence_cutoff_time", f.publicCutoff())
	s.field("evidence_tier", f.tier.String())
	s.time("forecast_time", publicForecastTime(&task.Task))
	s.field("horizon", cmp.Or(task.PublicHorizon, task.Horizon))
	s.field("participant_id", task.Target)
	s.field("private_hash", s.privateHash(f))
	if !f.Abstain {
		s.probabilities(task.Stratum, f.P)
	}
	s.time("resolution_time", publicResolutionTime(&task.Task))
	s.field("system_id", f.SystemID)
	s.field("task_id", task.PublicID)
	s.field("task_type", task.TaskType)
	return string(append(s.out, '}')), s.err
}

func (s *sealer) probabilities(stratum *Stratum, p []float64) {
	if s.keyOrder[stratum] == nil {
		order := make([]int, len(stratum.Answers))
		for i := range order {
			order[i] = i
		}
		// RFC 8785 sorts keys by UTF-16 code units, which is not quite byte order.
		slices.SortFunc(order, func(a, b int) int {
			return slices.Compare(utf16.Encode([]rune(stratum.Answers[a])), utf16.Encode([]rune(stratum.Answers[b])))
		})
		s.keyOrder[stratum] = order
	}
	s.key("probabilities")
	s.out = append(s.out, '{')
	for _, i := range s.keyOrder[stratum] {
		number, err := jcs.NumberToJSON(p[i])
		if err != nil {
			s.err = err
		}
		s.text(stratum.Answers[i])
		s.out = append(append(append(s.out, ':'), number...), ',')
	}
	s.out[len(s.out)-1] = '}'
}

// privateHash commits to the rest of a forecast, keyed by its task's secret so
// that nobody can test a guess at it.
func (s *sealer) privateHash(f *checked) string {
	task := f.task
	parts := append(append(s.private[:0], f.SystemID...), 0)
	parts = append(append(parts, task.Detail.TaskID...), 0)
	parts = append(append(parts, f.Rest...), 0)
	if isCoarse(&task.Task) {
		for _, at := range [...]time.Time{storage.Storable(f.cutoff), task.ForecastTime, task.ResolutionTime} {
			parts = append(at.UTC().AppendFormat(parts, time.RFC3339Nano), 0)
		}
		parts = append(append(parts, task.Horizon...), 0)
	}
	s.private = parts
	mac := hmac.New(sha256.New, task.Detail.Secret)
	mac.Write(parts)
	return hex.EncodeToString(mac.Sum(nil))
}

// SealFinder is told of each forecast that does not match its seal, its task or its deadline. Without one, scoring trusts the seals.
type SealFinder func(row storage.Stamp, problem string)

// checkSeal reports whether a forecast can be scored. seen holds, by system and then by task, those that came before it.
func (s *State) checkSeal(row *storage.Forecast, record *Record, readable bool, seen map[string][]bool) (sound bool, err error) {
	sealedAt, err := s.timeOf(row.Op)
	at, known := s.indexOf(row.Task)
	if seen[row.System] == nil {
		seen[row.System] = make([]bool, len(s.Tasks))
	}
	switch {
	case err != nil:
	// Valid recurses without limit, so Decode first refuses what is nested deeply.
	case known && (!readable || SealOf(row.Record) != row.Seal || !gjson.Valid(row.Record)):
		s.badSeal(row.Stamp, "the forecast does not match its seal")
	case !known || !record.isAbout(s.Tasks[at]) || record.SystemID != row.System:
		s.badSeal(row.Stamp, "the sealed forecast is not about the task or system that its row names")
	case seen[row.System][at]:
		s.badSeal(row.Stamp, "the system has a second forecast for this task")
	case !row.Retrospective && sealedAt.After(s.Deadline(s.Tasks[at])):
		s.badSeal(row.Stamp, "it was sealed after its deadline, and is not labelled retrospective")
	default:
		sound, seen[row.System][at] = true, true
	}
	return sound, err
}

func (r *Record) isAbout(task *Task) bool {
	return r.TaskID == task.PublicID && r.ParticipantID == task.Target && r.TaskType == task.TaskType &&
		slices.Equal(r.AnswerSpace, task.Answers) &&
		r.ForecastTime.Equal(publicForecastTime(&task.Task)) &&
		r.ResolutionTime.Equal(publicResolutionTime(&task.Task))
}
