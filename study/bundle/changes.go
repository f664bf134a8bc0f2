package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/report"
	"memaudit/study/results"
	"memaudit/study/scoreboard"
	"memaudit/study/words"
)

// headlines are an edition's main figures, by what they are about.
type headlines map[string]string

func headlinesOf(all *results.Results) headlines {
	figures := headlines{}
	for _, product := range all.Products {
		figures["Product "+product.ID] = fmt.Sprintf("%s (%s)", report.Fraction(product.Tally), report.Denominator(product.Tally))
	}
	if all.Forecasting != nil {
		for _, system := range all.Forecasting.Systems {
			figures["System "+system.SystemID] = fmt.Sprintf("%s, %s bits over routine, of %s",
				system.Verdict, scoreboard.Bits(system.SkillVsR2), words.Count(system.NForecasts, "forecast"))
		}
	}
	return figures
}

// changesSince gives this edition's headlines, to store, and what changed since the one before.
func changesSince(v *study.View, all *results.Results) (figures string, changes []string, err error) {
	now := headlinesOf(all)
	encoded, err := json.Marshal(now)
	if err != nil {
		return "", nil, err
	}
	previous, err := storage.Last[storage.Edition](v.Reader)
	if err != nil || previous == nil {
		return string(encoded), []string{}, err
	}
	var then headlines
	if err := json.Unmarshal([]byte(previous.Figures), &then); err != nil {
		return "", nil, fmt.Errorf("%w: edition %d cannot be read", storage.ErrDamaged, previous.Number)
	}
	either := maps.Clone(now)
	maps.Copy(either, then)
	for _, subject := range slices.Sorted(maps.Keys(either)) {
		if then[subject] != now[subject] {
			changes = append(changes, fmt.Sprintf("%s was %s, and is now %s.", subject, cmp.Or(then[subject], "absent"), cmp.Or(now[subject], "absent")))
		}
	}
	logged, err := loggedSince(v, previous)
	if changes = append(changes, logged...); len(changes) == 0 {
		changes = []string{"Nothing has changed."}
	}
	return string(encoded), changes, err
}

func loggedSince(v *study.View, previous *storage.Edition) (changes []string, err error) {
	since, cells, kinds := storage.After(previous.ThroughOp), map[string]bool{}, map[string]int{}
	err = cmp.Or(
		storage.Each(v.Reader, func(version *storage.PlanVersion) error {
			changes = append(changes, fmt.Sprintf("Amendment %s: %s", version.Label, version.Why))
			return nil
		}, since),
		storage.Each(v.Reader, func(c *storage.Correction) error {
			changes = append(changes, fmt.Sprintf("Correction of %s/%s from %s to %s: %s", c.Run, c.Item, c.From, c.To, c.Why))
			return nil
		}, since),
		storage.Each(v.Reader, func(result *storage.Result) error {
			cells[result.Run+"/"+result.Item] = true
			return nil
		}, since),
		v.EachEntry(func(entry storage.Entry) error {
			if entry.Op != previous.Op {
				kinds[entry.Kind]++
			}
			return nil
		}, storage.EntriesAfter(previous.ThroughSeq)),
	)
	if len(cells) > 0 {
		changes = append(changes, fmt.Sprintf("The standing of %s changed: %s.", words.Count(len(cells), "cell"), words.List(slices.Sorted(maps.Keys(cells)))))
	}
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		counts = append(counts, fmt.Sprintf("%s (%d)", kind, kinds[kind]))
	}
	if len(counts) > 0 {
		changes = append(changes, "New ledger entries: "+words.List(counts)+".")
	}
	return changes, err
}
