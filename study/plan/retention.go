package plan

import (
	"strconv"
	"strings"
	"time"

	"memaudit/study/plan/yaml"
	"memaudit/study/text/span"
)

// Retention is a policy for forgetting: a span such as 30d, or a count such as newest:100.
type Retention string

// Limits gives how old an item may be, or how many stay. Both are 0 for a policy that is empty or cannot be read.
func (r Retention) Limits() (age time.Duration, newest int) {
	if count, isCount := countAfter("newest", string(r)); isCount {
		return 0, count
	}
	return span.Span(r).Duration(), 0
}

func (r Retention) check(f *Findings, systemID string) {
	if age, newest := r.Limits(); age == 0 && newest == 0 {
		f.fail("system %s: keep has %q; write a span such as 30d, or a count such as newest:100", systemID, r)
	}
}

// Withholding lists memories to take away one at a time: names, or top:N for the N most often shown.
type Withholding []string

// mostWithheld bounds top:N, since each arm is asked every task.
const mostWithheld = 50

// UnmarshalYAML also takes one entry without a list around it.
func (w *Withholding) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.Scalar {
		*w = Withholding{node.Value}
		return nil
	}
	return node.Decode((*[]string)(w))
}

func (w Withholding) check(f *Findings, systemID string) {
	for _, entry := range w {
		if count, isTop := countAfter("top", entry); isTop && (count == 0 || count > mostWithheld) {
			f.fail("system %s: withhold has %q; write top:N with N from 1 to %d", systemID, entry, mostWithheld)
		}
	}
}

// countAfter reads word:N. The count is 0 unless N is a whole number above 0.
func countAfter(word, text string) (count int, hasWord bool) {
	before, after, found := strings.Cut(text, ":")
	if !found || !strings.EqualFold(strings.TrimSpace(before), word) {
		return 0, false
	}
	count, err := strconv.Atoi(strings.TrimSpace(after))
	if err != nil {
		return 0, true
	}
	return max(count, 0), true
}
