package records

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input/table"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

const (
	sumTolerance = 0.001
	// roundingSlack lets a sum through that is exactly the tolerance off in decimal.
	roundingSlack = 1e-12
)

type faultFunc = scan.FaultFunc

// CheckProbabilities says why p is no forecast over the answers. It never rescales.
func CheckProbabilities(answers []string, p []float64) error {
	switch {
	case len(answers) != len(p):
		return fmt.Errorf("there are %d probabilities for %d answers", len(p), len(answers))
	case len(p) == 0:
		return errors.New("none is given; head a column p_ANSWER for each answer, such as p_yes")
	case len(p) < 2:
		return errors.New("a forecast needs a probability for each of at least two answers")
	case len(p) > forecast.MaxAnswers:
		return fmt.Errorf("there are %s answers, and the limit for a task is %s", words.Number(len(p)), words.Number(forecast.MaxAnswers))
	}
	sum := 0.0
	for i, value := range p {
		if inside := value >= 0 && value <= 1; !inside {
			return fmt.Errorf("%q has %v, which is not a probability from 0 to 1 (or from 0%% to 100%%)", answers[i], value)
		}
		sum += value
	}
	if max(sum-1, 1-sum) > sumTolerance+roundingSlack {
		return fmt.Errorf("the probabilities sum to %.7g, and must sum to 1 within %v", sum, sumTolerance)
	}
	return nil
}

// Horizon spells equal spans one way, in the largest unit that divides them.
// Text that is no duration is kept, and has a span of 0.
func Horizon(text string) (canonical string, length time.Duration) {
	length, ok := span.Parse(text)
	length = length.Round(time.Millisecond)
	if !ok || length == 0 {
		return strings.TrimSpace(text), 0
	}
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}} {
		if length%unit.length == 0 {
			return strconv.FormatInt(int64(length/unit.length), 10) + unit.name, length
		}
	}
	return strconv.FormatFloat(float64(length.Milliseconds())/1000, 'f', -1, 64) + "s", length
}

// horizons remembers canonical spellings, since parsing one costs more than a whole record.
type horizons map[string]string

func (h horizons) canonical(text string) string {
	canonical, ok := h[text]
	if !ok {
		text = strings.Clone(text)
		canonical, _ = Horizon(text)
		h[text] = canonical
	}
	return canonical
}

// check applies the rules that need no other record, and puts the answers in byte order.
func check(r *scan.Record, k *scan.Kind, fault faultFunc) {
	checkLabels(r, fault)
	t, hasT := r.Time(scan.ForecastTime)
	if end, ok := r.Time(scan.ResolutionTime); ok && hasT && forecast.At(end) <= forecast.At(t) {
		fault(scan.Names[scan.ResolutionTime], "%s is not after the forecast time, %s", spell(end), spell(t))
	}
	if cutoff, ok := r.Time(scan.EvidenceCutoff); ok && hasT && cutoff.After(t) {
		fault(scan.Names[scan.EvidenceCutoff], "%s is after the forecast time, %s", spell(cutoff), spell(t))
	}
	switch {
	case !k.Uses.Has(scan.Probabilities):
		checkSpace(r, fault)
	case r.Abstain && len(r.P) > 0:
		fault(scan.Names[scan.Abstain], "a record that abstains cannot also give probabilities")
	case !r.Abstain:
		checkAnswers(r, fault)
	}
}

func checkLabels(r *scan.Record, fault faultFunc) {
	r.Tier = forecast.ParseTier(r.Text[scan.EvidenceTier])
	if r.Tier == forecast.NoTier && r.Text[scan.EvidenceTier] != "" {
		fault(scan.Names[scan.EvidenceTier], "%q is not a tier from L0 to %s", r.Text[scan.EvidenceTier], forecast.MaxTier)
	}
	var known bool
	r.Label, known = forecast.ParseCase(r.Text[scan.CaseLabel])
	if !known {
		fault(scan.Names[scan.CaseLabel], "%q is neither routine nor transition", r.Text[scan.CaseLabel])
	}
}

func checkSpace(r *scan.Record, fault faultFunc) bool {
	slices.Sort(r.Space)
	if twice, ok := repeated(r.Space); ok {
		fault(scan.Names[scan.AnswerSpace], "%q is listed twice", twice)
		return false
	}
	return true
}

func checkAnswers(r *scan.Record, fault faultFunc) {
	field := scan.Names[scan.Probabilities]
	agree := len(r.Space) == 0 || slices.Equal(r.Space, r.Answers)
	if len(r.Answers) <= forecast.MaxAnswers {
		sortAnswers(r)
		if twice, ok := repeated(r.Answers); ok {
			fault(field, "%q is given twice", twice)
			return
		}
		if len(r.Answers) > 0 && r.Answers[0] == "" {
			fault(field, "an answer has no name")
			return
		}
		if !agree {
			if !checkSpace(r, fault) {
				return
			}
			if difference := differ(r.Answers, r.Space, r.Columns); difference != "" {
				fault(field, "%s answer_space", difference)
				return
			}
		}
	}
	if err := CheckProbabilities(r.Answers, r.P); err != nil {
		fault(field, "%v", err)
	}
}

// sortAnswers is an insertion sort: answers are few, and it moves both lists without allocating.
func sortAnswers(r *scan.Record) {
	answers, p := r.Answers, r.P
	for i := 1; i < len(answers); i++ {
		answer, value, j := answers[i], p[i], i
		for ; j > 0 && answer < answers[j-1]; j-- {
			answers[j], p[j] = answers[j-1], p[j-1]
		}
		answers[j], p[j] = answer, value
	}
}

func repeated(sorted []string) (string, bool) {
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return sorted[i], true
		}
	}
	return "", false
}

// differ describes how one sorted set of answers departs from another, in words
// that the other's name completes. It is empty if they agree.
func differ(got, want []string, loosely bool) string {
	if slices.Equal(got, want) {
		return ""
	}
	for _, answer := range got {
		if find(want, answer, loosely) < 0 {
			return fmt.Sprintf("the answer %q is unknown to", answer)
		}
	}
	for _, answer := range want {
		if find(got, answer, loosely) < 0 {
			return fmt.Sprintf("the answer %q is missing, but is in", answer)
		}
	}
	return ""
}

// find gives an answer's index, or -1. Column headings are read loosely, so for
// them letter case and spacing are ignored where that leaves one candidate.
func find(answers []string, answer string, loosely bool) int {
	found := slices.Index(answers, answer)
	if found >= 0 || !loosely {
		return found
	}
	for i, candidate := range answers {
		if strings.EqualFold(words.Spaced(candidate), words.Spaced(answer)) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	if found < 0 {
		return findNumber(answers, answer)
	}
	return found
}

// findNumber gives the index of the one answer that is the same whole number, as 1 is for 1.0, or -1.
func findNumber(answers []string, answer string) int {
	if same := table.SameNumber(answers, answer); len(same) == 1 {
		return same[0]
	}
	return -1
}

// findObserved is find for an outcome, whose number may be respelt in any format.
func findObserved(answers []string, observed string, loosely bool) int {
	if found := find(answers, observed, loosely); found >= 0 {
		return found
	}
	return findNumber(answers, observed)
}

// AnswerAmong gives the one answer that a text spells, in any letter case or as 1.0 for 1, or else the text.
func AnswerAmong(answers []string, text string) string {
	if at := find(answers, text, true); at >= 0 {
		return answers[at]
	}
	return text
}

func spell(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
