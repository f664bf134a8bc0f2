package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Load reads a file of forecasts and a file of outcomes for scoring. The
// outcomes are read only if the forecasts are sound.
func Load(forecasts, outcomes string, o table.Options) (d *forecast.Dataset, warnings []string, err error) {
	return load(forecasts, outcomes, o, read)
}

type readFunc func(path string, k *scan.Kind, o table.Options, visit func(*scan.Record, faultFunc)) (warnings []string, err error)

func load(forecasts, outcomes string, o table.Options, read readFunc) (*forecast.Dataset, []string, error) {
	b, progress := newBuilder(forecasts), o.Progress
	// There are several forecasts to each outcome.
	const forecastsShare = 0.8
	o.Progress = share(progress, 0, forecastsShare)
	warnings, err := read(forecasts, &scan.ForecastsToScore, o, b.addForecast)
	if err != nil {
		return nil, nil, err
	}
	if len(b.d.Systems) == 0 {
		return nil, nil, refuse.Because("%s has no forecasts", forecasts).
			Hint("check that this is the right file; for a bundle, use `memaudit forecast score DIR`")
	}
	b.ledgers = nil
	warnings = b.repeats.warn(warnings, forecasts, "an exact repeat counts once")
	warnings = b.retimed.warn(warnings, forecasts, "where systems give one task different forecast times, the latest is used")
	const unsealed = "an abstention counts as a missing forecast, since no seal shows that it came before the outcome"
	warnings = b.abstained.warn(warnings, forecasts, unsealed)

	o.Progress = share(progress, forecastsShare, 1)
	later, err := read(outcomes, &scan.OutcomesToScore, o, b.addOutcome)
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(b.d.Tasks, func(task forecast.Task) bool { return task.Outcome != forecast.Unresolved }) {
		later = append(later, outcomes+" has the outcome of no task that was forecast, so nothing is scored")
	}
	later = append(later, lookalikes(b.d.Targets)...)
	return b.d, b.repeatedOutcomes.warn(append(warnings, later...), outcomes, "an exact repeat counts once"), nil
}

// lookalikes warns of the first id that may have made two people of one, and so too many for the intervals.
func lookalikes(targets []forecast.Target) []string {
	seen := make(map[string]string, len(targets))
	for _, target := range targets {
		key := strings.ToLower(strings.Join(strings.Fields(target.ID), ""))
		if other, twice := seen[key]; twice {
			return []string{fmt.Sprintf("the participants %q and %q differ only in letter case or spacing, and count as two",
				other, target.ID)}
		}
		if strings.ContainsFunc(target.ID, unicode.IsControl) {
			return []string{fmt.Sprintf("the participant %q has a control character, and is not the one spelt without it", target.ID)}
		}
		seen[key] = target.ID
	}
	return nil
}

// tally gathers the records that share one warning.
type tally struct{ count, firstLine int }

func (t *tally) add(line int) {
	t.count++
	t.firstLine = cmp.Or(t.firstLine, line)
}

func (t *tally) warn(warnings []string, path, what string) []string {
	if t.count == 0 {
		return warnings
	}
	return append(warnings, fmt.Sprintf("%s: %s (%s, from line %d)", path, what, words.Count(t.count, "record"), t.firstLine))
}

// builder joins records into a Dataset, and applies the rules between them.
type builder struct {
	d            *forecast.Dataset
	forecastPath string

	systems, targets, tasks, strata, series, past numbering
	horizons                                      horizons
	kept                                          interned
	zones                                         map[string]*time.Location
	// stratumKey is scratch space.
	stratumKey []byte
	// ofType lists the answers of each task type that were headings; columns is set if any were.
	ofType  map[string][]string
	columns bool
	// numbersOfType lists the answers of each task type that may be numbers.
	numbersOfType map[string][]string

	// These run parallel to the Dataset's Tasks, History and Systems.
	taskLines []taskLines
	pastLines []int32
	ledgers   []ledger

	abstentions                                   map[[2]string]int
	repeats, retimed, abstained, repeatedOutcomes tally
}

// taskLines are where a task was first forecast, and first resolved.
type taskLines struct{ forecast, outcome int32 }

func newBuilder(forecastPath string) *builder {
	return &builder{
		d: &forecast.Dataset{}, forecastPath: forecastPath,
		systems: numbering{}, targets: numbering{}, tasks: numbering{}, strata: numbering{}, series: numbering{"": 0}, past: numbering{},
		horizons: horizons{}, kept: interned{}, zones: map[string]*time.Location{},
		ofType: map[string][]string{}, numbersOfType: map[string][]string{}, abstentions: map[[2]string]int{},
	}
}

// numbering gives names indexes in order of appearance.
type numbering map[string]int32

// add returns a new name's index, and a lasting copy of it.
func (n numbering) add(name string) (index int32, kept string) {
	index, kept = int32(len(n)), strings.Clone(name)
	n[kept] = index
	return index, kept
}

func (b *builder) target(id string) int32 {
	index, known := b.targets[id]
	if !known {
		// Programs differ in how they encode an accent, and one person must not become two.
		id = norm.NFC.String(id)
		index, known = b.targets[id]
	}
	if !known {
		index, id = b.targets.add(id)
		b.d.Targets = append(b.d.Targets, forecast.Target{ID: id})
	}
	return index
}

// joinSeries lets a record without a series agree with any.
func (b *builder) joinSeries(current *int32, r *scan.Record, fault faultFunc) {
	name := r.Text[scan.Series]
	if name == "" {
		return
	}
	index, known := b.series[name]
	if !known {
		index, _ = b.series.add(name)
	}
	if *current == 0 {
		*current = index
	} else if *current != index {
		fault(scan.Names[scan.Series], "%q differs from the series that an earlier record gives task %q", name, r.Text[scan.TaskID])
	}
}

func (b *builder) joinZone(index int32, r *scan.Record, fault faultFunc) {
	name, target := r.Text[scan.Timezone], &b.d.Targets[index]
	if name == "" {
		return
	}
	zone, known := b.zones[name]
	if !known {
		name = strings.Clone(name)
		if loaded, ok := plan.LoadZone(name); ok {
			zone = loaded
		}
		b.zones[name] = zone
	}
	switch {
	case zone == nil:
		fault(scan.Names[scan.Timezone], "%q is not a time zone such as Europe/Berlin", name)
	case target.Zone == nil:
		target.Zone = zone
	case target.Zone != zone:
		fault(scan.Names[scan.Timezone], "%q differs from %q, which an earlier record gives participant %q", name, target.Zone, target.ID)
	}
}

// agrees compares a later record with the first forecast of its task. Only an
// outcome may leave the horizon out.
func (b *builder) agrees(index int32, r *scan.Record, isForecast bool, fault faultFunc) bool {
	task := &b.d.Tasks[index]
	stratum := &b.d.Strata[task.Stratum]
	agreed := true
	where := func() string {
		agreed = false
		if isForecast {
			return fmt.Sprintf("task %q on line %d", task.ID, b.taskLines[index].forecast)
		}
		return fmt.Sprintf("task %q on line %d of %s", task.ID, b.taskLines[index].forecast, b.forecastPath)
	}
	compare := func(f scan.Field, want string) {
		if r.Given.Has(f) && r.Text[f] != want && (f != scan.ParticipantID || norm.NFC.String(r.Text[f]) != want) {
			fault(scan.Names[f], "%q differs from %q, given for %s", r.Text[f], want, where())
		}
	}
	compare(scan.ParticipantID, b.d.Targets[task.Target].ID)
	compare(scan.TaskType, stratum.Type)
	if text := r.Text[scan.Horizon]; (isForecast || text != "") && b.horizons.canonical(text) != stratum.Horizon {
		fault(scan.Names[scan.Horizon], "%q differs from %q, given for %s", text, stratum.Horizon, where())
	}
	if end, ok := r.Time(scan.ResolutionTime); ok && forecast.At(end) != task.R {
		fault(scan.Names[scan.ResolutionTime], "%s differs from %s, given for %s", spell(end), spell(task.R.Time()), where())
	}
	f, answers := scan.Probabilities, r.Answers
	if !isForecast {
		f, answers = scan.AnswerSpace, r.Space
	}
	if len(answers) > 0 {
		if difference := differ(answers, stratum.Answers, !isForecast && b.columns); difference != "" {
			fault(scan.Names[f], "%s %s", difference, where())
		}
	}
	return agreed
}
